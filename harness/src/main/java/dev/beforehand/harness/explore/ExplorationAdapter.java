package dev.beforehand.harness.explore;

import dev.beforehand.explore.StateCondition;
import dev.beforehand.explore.system.ExplorationSettings;
import java.util.List;
import java.util.function.Predicate;

/** Hands a user's {@link Exploration} to the model checker, whose types are not part of the API. */
public final class ExplorationAdapter {
  private ExplorationAdapter() {}

  /** A user's test of a {@link Snapshot} as a property. */
  public static <S> StateCondition condition(
      String name, StateCondition.Kind kind, Class<S> type, Predicate<Snapshot<S>> test) {
    return Snapshot.condition(name, kind, type, test);
  }

  public static ExplorationSettings settingsOf(Exploration exploration) {
    return settingsOf(exploration, List.of());
  }

  /** The settings, with further invariants and conditions to reach. */
  public static ExplorationSettings settingsOf(
      Exploration exploration, List<ExplorationSettings.NamedInvariant> more) {
    return exploration.settings(more);
  }
}
