package dev.beforehand.explore;

import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The bounds, budget and invariants that a test gives a {@link TestSearch}. */
final class Limits {
  final List<StateCondition> invariants = new ArrayList<>();
  private final long budget;
  private boolean brief;
  private Bounds given = Bounds.NONE;
  private long maxStates = Integer.MAX_VALUE;

  Limits(long budget) {
    this.budget = budget;
  }

  /** Widens no bound. */
  static Limits firstScope() {
    return new Limits(0);
  }

  static Limits usual() {
    return new Limits(ExplorationSettings.DEFAULT_BUDGET);
  }

  Limits with(Bound bound, long value) {
    given = given.with(bound, value);
    return this;
  }

  Limits with(Bound bound, Duration length) {
    return with(bound, length.toNanos());
  }

  Limits brief() {
    brief = true;
    return this;
  }

  Limits maxStates(long count) {
    maxStates = count;
    return this;
  }

  <S> Limits invariant(String name, Class<S> type, Predicate<AllStates<S>> test) {
    invariants.add(
        new StateCondition(
            name, StateCondition.Kind.INVARIANT, all -> test.test(AllStates.of(all, type)), null));
    return this;
  }

  ExplorationSettings settings(long nodes, long requests) {
    ExplorationSettings settings =
        new ExplorationSettings(
            given.with(Bound.PROCESSES, nodes).with(Bound.REQUESTS, requests),
            budget,
            maxStates,
            Duration.ofMinutes(10),
            (states, depth, bytes) -> {});
    return brief ? settings.brief() : settings;
  }
}
