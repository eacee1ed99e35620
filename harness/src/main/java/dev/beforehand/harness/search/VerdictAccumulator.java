package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Combines the runs of one test into a verdict on each property. One violation decides it. "Holds"
 * needs a run that tested the property under each fault, and no run that left it undecided. Runs
 * must be added in seed order, by one thread.
 */
public final class VerdictAccumulator {
  private static final Set<String> ABOUT_CONTENTION =
      Set.of(Checker.EXCLUSION.name(), Checker.ORDER.name());

  private final PropertySelection selection;
  private final Map<String, JudgedRun> failingRuns = new ConcurrentHashMap<>();
  private final Set<String> properties = new LinkedHashSet<>();
  private final Set<String> neverApplied = new HashSet<>();
  private final Map<String, Set<String>> heldUnder = new HashMap<>();
  private final Map<String, Long> heldIn = new HashMap<>();
  private final Set<String> toReach = new HashSet<>();
  private final Map<String, String> untested = new HashMap<>();
  private final Map<String, String> undecided = new HashMap<>();
  private final Map<String, String> nearMisses = new HashMap<>();
  private final Map<String, String> figures = new HashMap<>();
  private List<String> decisive = List.of();
  private SearchCoverage coverage = SearchCoverage.NOTHING;
  private @Nullable JudgedRun last;
  private volatile @Nullable JudgedRun firstInDoubt;
  private @Nullable String aborted;
  private boolean needsContention;
  private @Nullable Long firstSeed;

  /** The required properties are unknown until a run says more. */
  public VerdictAccumulator(PropertySelection selection) {
    this.selection = selection;
    properties.addAll(PropertySelection.names(selection.all()));
    neverApplied.addAll(selection.optional());
    selection.all().stream()
        .filter(StateCondition::isReachability)
        .forEach(any -> toReach.add(any.name()));
  }

  public PropertySelection selection() {
    return selection;
  }

  /** Makes the test decided once these properties have failed, if there are any, and not all. */
  public void stopOnceViolated(List<Property> wanted) {
    decisive = PropertySelection.names(wanted);
  }

  /** Makes exclusion and order unknown unless processes contended in some run. */
  public void requireContention() {
    needsContention = true;
  }

  /** Makes the outcome name the seeds that were covered, from this one on. */
  void nameSeedsFrom(long first) {
    firstSeed = first;
  }

  public void add(JudgedRun run) {
    add(RunSummary.of(run, List.of()), run);
  }

  /**
   * Adds a run, or many with the same verdicts. It need not be given whole unless it is the last,
   * or {@link #needsWhole} says so.
   */
  void add(RunSummary summary, @Nullable JudgedRun whole) {
    coverage = coverage.plus(summary.coverage());
    last = whole;
    if (firstInDoubt == null && isInDoubt(summary)) {
      firstInDoubt = whole;
    }
    properties.addAll(summary.findings().keySet());
    neverApplied.removeAll(summary.findings().keySet());
    summary
        .findings()
        .forEach(
            (property, finding) -> {
              if (finding.kind() == Finding.Kind.NEAR_MISS) {
                nearMisses.putIfAbsent(property, finding.reason());
              } else if (finding.kind() == Finding.Kind.MEASURED) {
                figures.putIfAbsent(property, "; in the first, " + finding.reason());
              }
              switch (finding.verdict()) {
                case VIOLATED ->
                    failingRuns.computeIfAbsent(property, any -> requireNonNull(whole));
                case HOLDS -> {
                  heldIn.merge(property, summary.coverage().runs(), Long::sum);
                  heldUnder
                      .computeIfAbsent(property, any -> new HashSet<>())
                      .addAll(summary.coverage().faults().keySet());
                }
                case UNKNOWN ->
                    (isInDoubt(summary, property) ? undecided : untested)
                        .putIfAbsent(property, finding.reason());
              }
            });
  }

  /** Whether a report may have to show this run. Any thread may ask. */
  boolean needsWhole(RunSummary summary) {
    for (Map.Entry<String, Finding> found : summary.findings().entrySet()) {
      if (found.getValue().verdict() == Verdict.VIOLATED
          && !failingRuns.containsKey(found.getKey())) {
        return true;
      }
    }
    return firstInDoubt == null && isInDoubt(summary);
  }

  private boolean isInDoubt(RunSummary summary) {
    for (String property : summary.findings().keySet()) {
      if (isInDoubt(summary, property)) {
        return true;
      }
    }
    return false;
  }

  private boolean isInDoubt(RunSummary summary, String property) {
    return toReach.contains(property)
        ? summary.leavesInDoubt(property)
            && requireNonNull(summary.findings().get(property)).kind() != Finding.Kind.UNTESTED
        : summary.leavesInDoubt(property);
  }

  /** The run to show if none failed: the first that left a property in doubt, or else the last. */
  public @Nullable JudgedRun runToShow() {
    return firstInDoubt != null ? firstInDoubt : last;
  }

  /**
   * Ends a test whose next run could not be made. A violation that was seen is still reported, and
   * all else is unknown.
   *
   * @throws RuntimeException the cause, if there is no violation to report or the test was
   *     cancelled
   */
  public void endEarly(RuntimeException cause) {
    if (failingRuns.isEmpty() || cause instanceof CancellationException) {
      throw cause;
    }
    abort(String.valueOf(cause instanceof InputException ? cause.getMessage() : cause));
  }

  /** Makes all that no run has violated unknown, for this reason. */
  public void abort(String reason) {
    aborted = "the test ended early: " + reason;
  }

  /** Keeps a property from holding, for a reason that no finding gives. */
  public void leaveUndecided(String property, String reason) {
    undecided.putIfAbsent(property, reason);
  }

  /** Whether the outcome will have a verdict on the property. */
  public boolean isJudged(String property) {
    return properties.contains(property) && !neverApplied.contains(property);
  }

  /** Whether to make no more runs: a handler has failed, or each property that matters is known. */
  boolean isDecided() {
    boolean any = false;
    for (String property : decisive.isEmpty() ? properties : decisive) {
      if (isJudged(property)) {
        if (!(toReach.contains(property) ? heldIn : failingRuns).containsKey(property)) {
          return failingRuns.containsKey(Checker.HANDLERS);
        }
        any = true;
      }
    }
    return any || failingRuns.containsKey(Checker.HANDLERS);
  }

  public SearchCoverage coverage() {
    return coverage;
  }

  /** The outcome of runs that were recorded from outside, and so are reported as they are. */
  public Outcome outcome(Outcome.Conditions conditions, Set<FaultKind> asked) {
    return outcome(
        conditions, asked, (property, run) -> Failure.recorded(property, run.result(), run.seed()));
  }

  /**
   * The outcome of all the runs.
   *
   * @param asked the kinds of fault that must each have put a property to the test for it to hold
   * @param refine makes the failure to report of a property's first failing run
   */
  public Outcome outcome(
      Outcome.Conditions conditions,
      Set<FaultKind> asked,
      BiFunction<String, JudgedRun, Failure> refine) {
    Set<String> names = new LinkedHashSet<>(List.of(Checker.HANDLERS));
    names.addAll(properties);
    names.removeAll(neverApplied);
    Map<String, Failure> failures = new LinkedHashMap<>();
    names.stream()
        .filter(failingRuns::containsKey)
        .map(property -> refine.apply(property, requireNonNull(failingRuns.get(property))))
        .forEach(failure -> failures.putIfAbsent(failure.property(), failure));
    boolean stopped = failures.containsKey(Checker.HANDLERS);
    if (!stopped && !properties.contains(Checker.HANDLERS)) {
      names.remove(Checker.HANDLERS);
    }
    Map<String, Finding> findings = new LinkedHashMap<>();

    for (String property : names) {
      Failure failure = failures.get(property);
      findings.put(
          property,
          failure != null
              ? failure.finding()
              : stopped
                  ? Finding.unknown("the search stopped at a handler's failure")
                  : finding(property, asked));
    }
    JudgedRun shown = runToShow();
    List<Failure> inOrder =
        names.stream().filter(failures::containsKey).map(failures::get).toList();
    return new Outcome(
        conditions,
        findings,
        inOrder,
        Map.of(),
        coverage,
        shown == null ? null : shown.result(),
        firstSeed == null || coverage.runs() == 0
            ? Map.of()
            : new TreeMap<>(
                Map.of("firstSeed", firstSeed, "lastSeed", firstSeed + coverage.runs() - 1)));
  }

  /** The verdict on a condition that some run must reach. */
  private Finding reachability(String condition) {
    String runs = TextFormat.count(coverage.runs(), "run");
    Long reached = heldIn.get(condition);
    if (reached != null) {
      return new Finding(
          Verdict.HOLDS, List.of(), 0, "reached in " + TextFormat.number(reached) + " of " + runs);
    }
    return Finding.unknown(
        untested.containsKey(condition)
            ? "never reached in " + runs
            : undecided.getOrDefault(condition, "no run was made"));
  }

  /** The verdict on a property that no run violated. */
  private Finding finding(String property, Set<FaultKind> asked) {
    if (aborted != null) {
      return new Finding(Verdict.UNKNOWN, List.of(), 0, aborted, Finding.Kind.ABORTED);
    }
    if (toReach.contains(property)) {
      return reachability(property);
    }
    Set<String> faults = heldUnder.get(property);
    if (undecided.containsKey(property) || faults == null) {
      return Finding.unknown(
          undecided.getOrDefault(property, untested.getOrDefault(property, "no run was made")));
    }
    String runs = TextFormat.count(coverage.runs(), "run");
    for (FaultKind kind : asked) {
      if (!faults.contains(kind.toString())) {
        return Finding.unknown("in " + runs + ", the fault " + kind + " never put it to the test");
      }
    }
    if (needsContention && coverage.contendedRuns() == 0 && ABOUT_CONTENTION.contains(property)) {
      return Finding.unknown(
          "in "
              + runs
              + ", no process asked while another waited or held the lock, or while others would use up its permits");
    }
    long tested = heldIn.getOrDefault(property, 0L);
    String share =
        tested < coverage.runs()
            ? ", of which " + TextFormat.number(tested) + " put it to the test"
            : "";
    return new Finding(
        Verdict.HOLDS,
        List.of(),
        0,
        nearMisses.getOrDefault(
            property, "no violation in " + runs + share + figures.getOrDefault(property, "")));
  }
}
