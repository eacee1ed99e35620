package dev.beforehand.impl;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** The values of {@code --set name=value}, for a protocol's constructor to read. */
public final class Parameters {
  private final Map<String, String> given;
  private final Map<String, String> asked = new LinkedHashMap<>();

  public Parameters(Map<String, String> given) {
    this.given = new TreeMap<>(given);
  }

  /** No values, so that every parameter has its default. */
  public static Parameters defaults() {
    return new Parameters(Map.of());
  }

  public String text(String name, String otherwise) {
    asked.put(name, otherwise);
    return given.getOrDefault(name, otherwise);
  }

  public int integer(String name, int otherwise) {
    String text = text(name, Integer.toString(otherwise));
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new InputException("parameter " + name + " must be an integer, not '" + text + "'");
    }
  }

  public boolean flag(String name, boolean otherwise) {
    String text = text(name, Boolean.toString(otherwise)).strip();
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new InputException("parameter " + name + " must be true or false, not '" + text + "'");
    }
    return Boolean.parseBoolean(text);
  }

  /** A length of time, given with its unit, as in {@code 250ms}. */
  public Duration duration(String name, Duration otherwise) {
    String text = text(name, Durations.format(otherwise.toNanos()).replace(" ", ""));
    return given.containsKey(name) ? Duration.ofNanos(Durations.parse(text)) : otherwise;
  }

  /** The parameters that were asked for so far, with their defaults. */
  public Map<String, String> known() {
    return Collections.unmodifiableMap(asked);
  }

  /** Fails if a value was given that nobody asked for, which is most likely a misspelling. */
  public void requireAllRead() {
    for (String name : given.keySet()) {
      if (!asked.containsKey(name)) {
        throw asked.isEmpty()
            ? new InputException("unknown parameter '" + name + "'; the protocol takes none")
            : InputException.unknown("parameter", name, asked.keySet());
      }
    }
  }
}
