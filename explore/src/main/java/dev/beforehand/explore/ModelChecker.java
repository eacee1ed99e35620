package dev.beforehand.explore;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Property;
import dev.beforehand.explore.Abstraction.Timing;
import dev.beforehand.explore.BoundedCheck.CheckedScope;
import dev.beforehand.explore.BreadthFirstSearch.SearchExtent;
import dev.beforehand.explore.ExplorationResult.PropertyAnswer;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.ProtocolActivity;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides properties by trying every interleaving within bounds. It finds out how much of the
 * protocol the scopes must keep, and has {@link BoundWidening} check them.
 */
public final class ModelChecker {
  private static final long LEAST_STAMP_BUDGET = 50_000;

  private final ExplorationContext context;
  private final boolean fencingIfTokens;

  private ModelChecker(ExplorationContext context, boolean fencingIfTokens) {
    this.context = context;
    this.fencingIfTokens = fencingIfTokens;
  }

  /**
   * A violation that a simulation has found.
   *
   * @param scope the least bounds that its run needs
   * @param stands whether it decides the property, as the user's bounds do not rule it out. Only a
   *     shorter counterexample is then looked for
   */
  public record Lead(String property, Bounds scope, boolean stands) {}

  /**
   * What to explore.
   *
   * @param function the protocol, with the number of processes to begin with
   * @param fencingIfTokens whether fencing is judged too, if the lock gives a token
   */
  public record Question(
      StepFunction function,
      Set<FaultKind> faults,
      List<Property> properties,
      boolean fencingIfTokens) {
    public Question {
      for (FaultKind kind : faults) {
        if (!FaultKind.simulated().contains(kind)) {
          throw new InputException("the fault " + kind + " needs a real network");
        }
      }
      if (properties.stream().filter(StateCondition.class::isInstance).count()
              + 2 * properties.stream().filter(Monitor.class::isInstance).count()
          > Observation.MAX_INVARIANTS) {
        throw new InputException(
            "a search takes at most "
                + Observation.MAX_INVARIANTS
                + " invariants, and a monitor counts as two");
      }
    }
  }

  /**
   * Answers the question. Unless time or memory runs out, the result is the same on any machine and
   * for any number of threads.
   *
   * @param handlerLimit how long one call of a handler may take
   * @param began when the time began to count, by {@link System#nanoTime}
   */
  public static ExplorationResult explore(
      Question question,
      List<Lead> leads,
      ExplorationSettings settings,
      int threads,
      Duration handlerLimit,
      long began) {
    try (ParallelFor workers = new ParallelFor(threads)) {
      ExplorationContext context =
          new ExplorationContext(
              question.function(),
              question.faults(),
              leads,
              settings,
              workers,
              handlerLimit,
              new ProtocolActivity(),
              began);
      return new ModelChecker(context, question.fencingIfTokens()).check(question.properties());
    }
  }

  private ExplorationResult check(List<Property> properties) {
    long budget = Math.min(context.settings().budget(), context.settings().maxStates());
    List<ScopeResults> all = decideWithoutStamps(properties, budget);
    if (all.isEmpty()) {
      all = List.of(requireNonNull(decide(properties, true, budget)));
    }
    List<ExplorationResult.ScopeTable> tables = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      all.get(i).table(i == 0 ? "Scopes" : "Scopes for clock-condition").ifPresent(tables::add);
    }
    Map<String, PropertyAnswer> found = new LinkedHashMap<>();
    all.forEach(results -> found.putAll(results.answers()));
    Map<String, PropertyAnswer> answers = new LinkedHashMap<>();
    Stream.of(
            List.of(Checker.HANDLERS),
            properties.stream().map(Property::name).toList(),
            found.keySet())
        .flatMap(Collection::stream)
        .filter(found::containsKey)
        .forEach(name -> answers.put(name, requireNonNull(found.get(name))));
    SearchExtent extent = all.get(0).first().main();
    return new ExplorationResult(
        answers, extent.states(), extent.depth(), tables, context.activity());
  }

  /**
   * Only the clock condition needs stamps. If no handler reads them, it gets scopes of its own, and
   * the rest far smaller ones. The results are those of the rest and then its own, or none if all
   * need stamps.
   */
  private List<ScopeResults> decideWithoutStamps(List<Property> properties, long budget) {
    List<Property> others =
        properties.stream().filter(any -> !any.equals(Checker.CLOCK_CONDITION)).toList();
    if (others.isEmpty() || !context.function().traits().hasClock()) {
      return List.of();
    }
    boolean split = others.size() < properties.size();
    ScopeResults main = decide(others, false, split ? budget - budget / 4 : budget);
    if (main == null) {
      return List.of();
    }
    ScopeResults clock = split ? decide(List.of(Checker.CLOCK_CONDITION), true, budget / 4) : null;
    if (main.provesAny() && (clock == null || !clock.provesAny())) {
      // No other search has compared the steps of whole scopes with and without real stamps.
      main.tryStamps(Math.max(LEAST_STAMP_BUDGET, budget / 16));
    }
    if (context.activity().readsStamps()) {
      return List.of();
    }
    return clock == null ? List.of(main) : List.of(main, clock);
  }

  /**
   * The results under the first abstraction that is not outdated, or null if stamps must be kept
   * and are not.
   */
  private @Nullable ScopeResults decide(
      List<Property> properties, boolean keepsStamps, long budget) {
    boolean mayFence =
        fencingIfTokens
            && context.function().traits().isLock()
            && !properties.equals(List.of(Checker.CLOCK_CONDITION));
    Abstraction abstraction = new Abstraction(context, keepsStamps, mayFence);
    Bounds start = Bounds.NONE;
    while (true) {
      List<Property> judged = new ArrayList<>(properties);
      if (mayFence && !abstraction.awaitsTokens()) {
        judged.add(Checker.FENCING);
      }
      BoundWidening widening = new BoundWidening(context, abstraction, judged, budget);
      ScopeResults results = widening.run(start);
      CheckedScope outdating = widening.outdating();
      if (outdating == null) {
        return results;
      }
      if (outdating.saw(Observation.READS_STAMP)) {
        return null;
      }
      if ((outdating.observed() & abstraction.outdatedBy()) != 0) {
        abstraction.refine(outdating.observed());
      } else {
        // A counterexample fired timers out of order. It is looked for again where they keep their
        // lengths.
        abstraction.addTime(Timing.TIMERS);
        long timers =
            outdating.bounds().get(Bound.EARLY_TIMERS)
                + outdating.answers().values().stream()
                    .map(PropertyAnswer::counterexample)
                    .filter(Objects::nonNull)
                    .flatMap(example -> example.run().moves().stream())
                    .filter(move -> move.kind() == Move.Kind.TIMER)
                    .count();
        start = outdating.bounds().with(Bound.HORIZON, timers * abstraction.scale().longest());
      }
    }
  }
}
