package dev.beforehand.impl.registers;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.workloads.RegisterWorkload;
import dev.beforehand.impl.workloads.Workloads;
import java.util.HashMap;
import java.util.Map;

/** The keys of the built-in registers, and the immutable maps that hold their values. */
final class RegisterKeys {
  private static final String LETTERS = "xyzabcdefghijklmnopqrstuvw";

  private RegisterKeys() {}

  /** The workload on as many keys as the parameter {@code keys} says. */
  static RegisterWorkload workload(Parameters parameters) {
    int keys = parameters.integer("keys", 1);
    if (keys < 1 || keys > LETTERS.length()) {
      throw new InputException("parameter keys must be from 1 to " + LETTERS.length());
    }
    return Workloads.register(LETTERS.substring(0, keys).split(""));
  }

  static <V> Map<String, V> with(Map<String, V> registers, String key, V value) {
    Map<String, V> copy = new HashMap<>(registers);
    copy.put(key, value);
    return Map.copyOf(copy);
  }
}
