package dev.beforehand.harness.explore;

import dev.beforehand.explore.StateCondition;
import dev.beforehand.explore.scope.ExplorationSettings;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands a user's {@link Exploration} to the model checker, whose types are not part of the API. */
public final class ExplorationAdapter {
  private ExplorationAdapter() {}

  /** A user's test of a {@link Snapshot} as a property. */
  public static <S> StateCondition condition(
      String name, StateCondition.Kind kind, Class<S> type, Predicate<Snapshot<S>> test) {
    return Snapshot.condition(name, kind, type, test);
  }

  /** The settings, with the numbers of processes and requests if the user gave them. */
  public static ExplorationSettings settingsOf(
      Exploration exploration, @Nullable Integer nodes, @Nullable Integer requests) {
    return exploration.settings(nodes, requests);
  }

  public static List<StateCondition> invariantsOf(Exploration exploration) {
    return exploration.invariants();
  }

  /** Whether the user chose the budget. */
  public static boolean hasBudget(Exploration exploration) {
    return exploration.hasBudget();
  }
}
