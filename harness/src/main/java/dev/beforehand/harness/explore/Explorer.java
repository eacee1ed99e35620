package dev.beforehand.harness.explore;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.harness.explore.Model.Watch;
import dev.beforehand.harness.explore.Survey.Answer;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tries every interleaving within a scope, until each property is decided. */
public final class Explorer {
  private final Scope scope;
  private final Crew crew;
  private final Duration handlerLimit;
  private final Steps steps;
  private final Verdicts verdicts;
  private final Map<Check, Sweep.Reach> reaches = new EnumMap<>(Check.class);
  private final long began = System.nanoTime();

  private Explorer(Scope scope, Crew crew, Duration handlerLimit) {
    this.scope = scope;
    this.crew = crew;
    this.handlerLimit = handlerLimit;
    this.steps = new Steps(scope.function());
    this.verdicts = new Verdicts(scope.function().traits().isTimed());
  }

  /**
   * Searches for these properties and the scope's invariants. Unless time or memory runs out, the
   * result is the same for any number of threads.
   *
   * @param handlerLimit how long one call of a handler may take
   */
  public static Survey explore(
      Scope scope, List<Property> properties, int threads, Duration handlerLimit) {
    Set<String> names = new HashSet<>(Set.of(Checker.HANDLERS));
    Checker.builtIn().forEach(property -> names.add(property.name()));
    properties.forEach(property -> names.add(property.name()));
    for (Exploration.Invariant invariant : scope.settings().invariants) {
      if (!names.add(invariant.name())) {
        throw new InputException("the name '" + invariant.name() + "' of an invariant is taken");
      }
    }
    try (Crew crew = new Crew(threads)) {
      return new Explorer(scope, crew, handlerLimit).survey(properties);
    }
  }

  private Survey survey(List<Property> properties) {
    Set<Check> open = EnumSet.noneOf(Check.class);
    properties.forEach(property -> Check.of(property).ifPresent(open::add));
    open.removeIf(check -> !check.suits(scope.function().traits()));
    Sweep.Reach reach = decide(open);
    if (reach.complete() && !verdicts.saw(Sign.FATAL)) {
      lookCloser(open);
    }
    shortenOvertaking();
    Map<String, Answer> answers = new LinkedHashMap<>();
    if (verdicts.saw(Sign.HANDLER_FAILS)) {
      answers.put(Checker.HANDLERS, verdicts.onHandlers(steps.failure()));
    }
    properties.forEach(property -> answers.put(property.name(), answer(property)));
    List<Exploration.Invariant> invariants = scope.settings().invariants;
    for (int i = 0; i < invariants.size(); i++) {
      String name = invariants.get(i).name();
      answers.put(name, verdicts.onInvariant(i, name, reach));
    }
    String bounds = scope.describe(verdicts.saw(Sign.TIMER), verdicts.saw(Sign.OUT_OF_BOUNDS));
    return new Survey(answers, reach.states(), reach.depth(), bounds);
  }

  /**
   * Sweeps until every check is violated or no state is left, and removes the violated ones. When
   * one that needs a watch is violated, the others start again without it, on far fewer states.
   */
  private Sweep.Reach decide(Set<Check> open) {
    long invariants = 0;
    for (int i = 0; i < scope.settings().invariants.size(); i++) {
      invariants |= Sign.ofInvariant(i);
    }
    while (true) {
      Set<Watch> watches = EnumSet.noneOf(Watch.class);
      long wanted = invariants;
      long watched = 0;
      for (Check check : open) {
        check.watch().ifPresent(watches::add);
        wanted |= check.violation.bit;
        watched |= check.watch().isPresent() ? check.violation.bit : 0;
      }
      Sweep.Reach reach = sweep(open, watches, wanted, watched);
      open.removeIf(check -> verdicts.saw(check.violation));
      boolean stopped = reach.complete() || reach.limit() != null || verdicts.saw(Sign.FATAL);
      if (stopped || !verdicts.saw(watched) || (open.isEmpty() && invariants == 0)) {
        return reach;
      }
    }
  }

  /** Some proofs have a gap that is costly to close, so that is done only where it may matter. */
  private void lookCloser(Set<Check> open) {
    if (!scope.function().traits().isTimed()) {
      if (verdicts.saw(Sign.TIMER) && !verdicts.saw(Sign.TWO_HOLD)) {
        sweepAgain(open, EnumSet.of(Check.EXCLUSION, Check.ORDER), Sign.TWO_HOLD, Watch.RELEASES);
      }
      if (verdicts.saw(Sign.TWO_HOLD)) {
        sweepAgain(open, EnumSet.of(Check.ORDER), Sign.OVERTAKEN, Watch.REQUESTS, Watch.GRANTS);
      }
    }
    // Where every step raises a clock, no state recurs, so every run comes to an end.
    if (verdicts.saw(Sign.CLOCK_STANDS) && verdicts.endlessWait() == null) {
      Set<Check> needEnds = EnumSet.of(Check.PROGRESS);
      if (verdicts.saw(Sign.OVERTAKING)) {
        needEnds.add(Check.ORDER);
      }
      sweepAgain(open, needEnds, Sign.BUSY, Watch.BUSY_STEPS);
    }
  }

  /** Where two can hold the lock, a shorter run may break order in a way that needs more marks. */
  private void shortenOvertaking() {
    if (verdicts.saw(Sign.OVERTAKEN)
        && verdicts.saw(Sign.TWO_HOLD)
        && !verdicts.saw(Sign.FATAL)
        && !scope.function().traits().isTimed()) {
      sweep(Set.of(), Set.of(Watch.REQUESTS, Watch.GRANTS), verdicts.endOfOvertaking().bit, 0);
    }
  }

  /** Looks for one sign, if any of the checks that depend on it may still be proved. */
  private void sweepAgain(Set<Check> open, Set<Check> checks, Sign sign, Watch... watches) {
    checks.removeIf(
        check ->
            !open.contains(check)
                || verdicts.saw(check.violation)
                || requireNonNull(reaches.get(check)).limit() != null);
    if (!checks.isEmpty()) {
      sweep(checks, Set.of(watches), sign.bit, 0);
    }
  }

  /** Sweeps until it has seen all of one mask of signs, or any of another. */
  private Sweep.Reach sweep(Set<Check> checks, Set<Watch> watches, long all, long any) {
    Sweep sweep = new Sweep(new Model(scope, steps, watches), crew, handlerLimit);
    Sweep.Reach reach =
        sweep.run(seen -> (seen & all) == all || (seen & (any | Sign.FATAL)) != 0, began);
    verdicts.add(sweep.paths());
    checks.forEach(check -> reaches.put(check, reach));
    return reach;
  }

  private Answer answer(Property property) {
    Check check = Check.of(property).orElse(null);
    if (check == null) {
      String reason = "the model checker does not cover a property of histories; give an invariant";
      return new Answer(Finding.unknown(reason), null);
    }
    Sweep.Reach reach = reaches.get(check);
    return reach == null
        ? new Answer(Finding.unknown(check.untested), null)
        : verdicts.on(check, reach);
  }
}
