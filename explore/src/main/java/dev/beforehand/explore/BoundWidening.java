package dev.beforehand.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.explore.Abstraction.Timing;
import dev.beforehand.explore.BoundedCheck.CheckedScope;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks one scope after another under one abstraction: the first, and then, smallest first, those
 * with wider bounds, until every property is decided or the budget is spent. Nothing here depends
 * on the machine.
 */
final class BoundWidening {
  /** What a search costs before it has found any state. It keeps the number of tiny scopes down. */
  private static final long LEAST_COST = 20_000;

  /**
   * Each step away from the first scope counts as making a scope this many times larger, so that
   * simple ones come first.
   */
  private static final int STEP_FACTOR = 4;

  /**
   * How many budgets the smallest scope may cost that stands in for a first one that is too large.
   */
  private static final int LAST_RESORT = 4;

  /** A scope to check, with the states of the one that it widens. */
  private record Candidate(Bounds bounds, int steps, long leastStates, int serial) {
    double size() {
      return leastStates * Math.pow(STEP_FACTOR, steps);
    }
  }

  private final ExplorationContext context;
  private final Abstraction abstraction;
  private final BoundChoices choices;
  private final List<Property> open;
  private final long budget;
  private final ScopeResults results;
  private final Set<Bounds> proposed = new HashSet<>();
  private final List<Bounds> tooLarge = new ArrayList<>();
  private final Queue<Candidate> candidates =
      new PriorityQueue<>(
          Comparator.comparingDouble(Candidate::size).thenComparingInt(Candidate::serial));
  // The numbers of processes with which the protocol is known to run.
  private final Set<Integer> fit = new HashSet<>();
  private long spent;
  // The part of that which went to scopes that were given up.
  private long wasted;
  private @Nullable CheckedScope outdating;

  BoundWidening(
      ExplorationContext context, Abstraction abstraction, List<Property> properties, long budget) {
    this.context = context;
    this.abstraction = abstraction;
    this.choices = new BoundChoices(context, abstraction);
    this.open = new ArrayList<>(properties);
    this.budget = budget;
    fit.add(context.function().nodes());
    this.results = new ScopeResults(choices, properties);
  }

  /**
   * The scope whose search showed that the abstraction leaves out too much, if one did. The results
   * are then incomplete.
   */
  @Nullable CheckedScope outdating() {
    return outdating;
  }

  /**
   * Checks the scopes, of which the first takes from {@code start} the bounds that were not given.
   */
  ScopeResults run(Bounds start) {
    Bounds first = choices.first(start);
    followLeads();
    for (Bounds part : budget == 0 ? List.<Bounds>of() : choices.parts(first)) {
      if (!isOver()) {
        check(part, budget / 8);
      }
    }
    if (isOver()) {
      return results;
    }
    CheckedScope base = checkFirst(first);
    results.setFirst(base);

    // However large the first scope is, the small ones beside it get their turn.
    spent = Math.min(spent, budget / 2);
    wasted = Math.min(wasted, budget / 8);
    proposed.add(base.bounds());
    List<CheckedScope> small = results.finished();
    choices.neighbours(base.bounds()).forEach(beside -> propose(beside, 0, 0));
    if (!base.finished()) {
      choices.withFewRequests(base.bounds()).forEach(part -> propose(part, 0, 0));
    }
    small.forEach(scope -> proposeWider(scope, scope.bounds().equals(base.bounds()) ? 0 : 1));
    while (!isOver() && !candidates.isEmpty() && allowance() >= 2 * LEAST_COST) {
      Candidate next = candidates.remove();
      long allowance = allowance();
      boolean isCovered =
          results.finished().stream()
              .anyMatch(
                  scope ->
                      scope.bounds().includes(next.bounds())
                          && scope.bounds().get(Bound.PROCESSES)
                              == next.bounds().get(Bound.PROCESSES));
      if (!isCovered
          && next.leastStates() < allowance
          && tooLarge.stream().noneMatch(next.bounds()::includes)) {
        CheckedScope scope = check(next.bounds(), allowance);
        if (scope.finished()) {
          proposeWider(scope, next.steps());
        }
      }
    }
    return results;
  }

  /**
   * What the next wider scope may cost. One that would cost more is mostly given up before a third
   * of that, so about a quarter of the budget goes to such scopes.
   */
  private long allowance() {
    return Math.min((budget - spent) / (candidates.isEmpty() ? 1 : 2), 3 * (budget / 4 - wasted));
  }

  /** Looks for the shortest counterexample in each scope where a simulation has found one. */
  private void followLeads() {
    for (ModelChecker.Lead lead : context.leads()) {
      List<Property> led = open.stream().filter(any -> any.name().equals(lead.property())).toList();
      if (led.isEmpty() || isOver()) {
        continue;
      }
      Bounds bounds = choices.around(lead.scope());
      CheckedScope scope = search(bounds, led, Math.max(budget / 32, 2 * LEAST_COST), false);
      if (outdating == null && !breaksOrderOfTimers(scope)) {
        results.addIfDecisive(scope);
      }
      if (lead.stands()) {
        results.addRefuted(lead.property());
      } else {
        propose(bounds, 0, 0);
      }
      open.removeIf(results::isDecided);
    }
  }

  /**
   * Checks the scope on which a proof rests. In discrete time that is the best that can be
   * finished: with no horizon if steps never read the time, and with two processes only if three
   * are too many. Where clients choose among calls, it may have only two requests in all.
   */
  private CheckedScope checkFirst(Bounds first) {
    List<Bounds> forms = new ArrayList<>();
    boolean timed = first.has(Bound.TICK);
    boolean mayShrink =
        timed
            && budget > 0
            && !choices.isGiven(Bound.PROCESSES)
            && context.function().traits().fits(2);
    for (Bounds form :
        mayShrink
            ? Stream.of(first, first.with(Bound.PROCESSES, 2)).distinct().toList()
            : List.of(first)) {
      if (timed && !abstraction.readsTime() && !choices.isGiven(Bound.HORIZON)) {
        forms.add(form.without(Bound.HORIZON));
      }
      forms.add(form);
    }
    if (choices.mayLimitRequests(forms.get(forms.size() - 1))) {
      forms.add(forms.get(forms.size() - 1).with(Bound.TOTAL_REQUESTS, 2));
    }
    for (Bounds form : forms.subList(0, forms.size() - 1)) {
      CheckedScope scope = check(form, Math.max(budget / 4, 10 * LEAST_COST));
      if (scope.finished() || isOver()) {
        return scope;
      }
    }
    Bounds last = forms.get(forms.size() - 1);
    boolean hasFewRequests = last.has(Bound.TOTAL_REQUESTS) && !first.has(Bound.TOTAL_REQUESTS);
    if (budget == 0 || choices.isGiven(Bound.TICK) || !(timed || hasFewRequests)) {
      return check(last, context.settings().firstBudget());
    }
    // No smaller scope is left to give a verdict.
    long allowance = !timed || last.get(Bound.PROCESSES) == 2 ? LAST_RESORT * budget : budget;
    return check(
        last,
        Math.min(
            context.settings().firstBudget(),
            Math.max(allowance, ExplorationSettings.DEFAULT_BUDGET)));
  }

  private boolean isOver() {
    return open.isEmpty() || outdating != null || results.hasHandlerFailure();
  }

  private CheckedScope check(Bounds bounds, long allowance) {
    int processes = bounds.count(Bound.PROCESSES);

    List<Property> judged = new ArrayList<>(open);
    if (processes == 2
        && context.function().nodes() != 2
        && context.faults().contains(FaultKind.CRASH)) {
      // One crash then leaves no majority.
      judged.remove(Checker.PROGRESS);
    }
    CheckedScope scope = search(bounds, judged, allowance, budget > 0);
    if (outdating != null || scope.equals(CheckedScope.unchecked(bounds))) {
      return scope;
    }
    if (scope.finished()) {
      fit.add(processes);
    } else {
      tooLarge.add(bounds);
      wasted += scope.cost();
    }
    if (breaksOrderOfTimers(scope)) {
      outdating = scope;
    } else {
      results.add(scope);
    }
    open.removeIf(results::isDecided);
    return scope;
  }

  /** What a scope shows, which is nothing if the protocol cannot have its number of processes. */
  private CheckedScope search(
      Bounds bounds, List<Property> judged, long allowance, boolean mustFinish) {
    int processes = bounds.count(Bound.PROCESSES);
    // The protocol or an invariant may be written for one number of processes.
    boolean mayBeUnfit = !fit.contains(processes);
    CheckedScope scope;
    try {
      scope = new BoundedCheck(context, abstraction, bounds, judged, allowance, mustFinish).run();
    } catch (InputException e) {
      if (!mayBeUnfit) {
        throw e;
      }
      results.addUnfit(processes);
      return CheckedScope.unchecked(bounds);
    }
    spent += Math.max(LEAST_COST, scope.cost());
    if ((scope.observed() & abstraction.outdatedBy()) != 0) {
      outdating = scope;
    } else if (scope.saw(Observation.HANDLER_FAILS) && mayBeUnfit) {
      results.addUnfit(processes);
      return CheckedScope.unchecked(bounds);
    }
    return scope;
  }

  /**
   * A protocol that says nothing of time may still rely on a short timer firing before a long one.
   */
  private boolean breaksOrderOfTimers(CheckedScope scope) {
    return abstraction.timing() == Timing.NONE
        && !choices.isGiven(Bound.EARLY_TIMERS)
        && !context.function().traits().isAsynchronous()
        && scope.answers().values().stream()
            .map(PropertyAnswer::counterexample)
            .anyMatch(example -> example != null && !TimerOrder.isKept(context, example.run()));
  }

  private void proposeWider(CheckedScope scope, int steps) {
    for (Bound bound : BoundChoices.WIDENED) {
      if (choices.cuts(bound, scope)) {
        choices
            .widened(scope.bounds(), bound)
            .ifPresent(wider -> propose(wider, steps + 1, scope.main().states()));
      }
    }
  }

  private void propose(Bounds bounds, int steps, long statesBefore) {
    if (proposed.add(bounds)) {
      candidates.add(new Candidate(bounds, steps, statesBefore, proposed.size()));
    }
  }
}
