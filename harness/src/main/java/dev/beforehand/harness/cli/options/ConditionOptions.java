package dev.beforehand.harness.cli.options;

import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.explore.Snapshot;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import picocli.CommandLine.Option;

/** The options that name conditions on the states of the processes. */
public final class ConditionOptions {
  @Option(
      names = "--invariant",
      paramLabel = "CLASS",
      description = "A Predicate<Snapshot<S>> that must be true in every state; may be repeated.")
  private List<String> invariants = new ArrayList<>();

  @Option(
      names = "--reachable",
      paramLabel = "CLASS",
      description = "A Predicate<Snapshot<S>> that must be true in some state; may be repeated.")
  private List<String> reachable = new ArrayList<>();

  /** Adds the conditions that were named. */
  public Experiment apply(Experiment experiment, UserClassLoader classes) {
    return apply(experiment, classes, Map.of());
  }

  /**
   * Adds the conditions that were named, and those of a replay file.
   *
   * @param saved the class of each invariant of a replay file, by its name. One that is not on the
   *     class path is left out, and so is unknown
   */
  public Experiment apply(
      Experiment experiment, UserClassLoader classes, Map<String, String> saved) {
    Map<String, String> rest = new TreeMap<>(saved);
    for (String name : invariants) {
      Class<?> type = find(name, classes);
      // A test in Java may have given it another name.
      String title =
          rest.keySet().stream()
              .filter(any -> type.getName().equals(rest.get(any)))
              .findFirst()
              .orElse(type.getSimpleName());
      rest.remove(title);
      experiment.invariant(title, Object.class, create(type));
    }
    for (Map.Entry<String, String> invariant : rest.entrySet()) {
      Class<?> type = classes.findByFullName(invariant.getValue(), Predicate.class).orElse(null);
      if (type != null) {
        experiment.invariant(invariant.getKey(), Object.class, create(type));
      }
    }
    for (String name : reachable) {
      Class<?> type = find(name, classes);
      experiment.reachable(type.getSimpleName(), Object.class, create(type));
    }
    return experiment;
  }

  private static Class<?> find(String name, UserClassLoader classes) {
    return classes
        .find(name, Predicate.class)
        .orElseThrow(() -> new InputException("no class " + name + " is on --classpath"));
  }

  @SuppressWarnings("unchecked") // A failed cast is reported as the condition's fault.
  private static Predicate<Snapshot<Object>> create(Class<?> type) {
    return (Predicate<Snapshot<Object>>) UserClassLoader.create(type, Map.of());
  }
}
