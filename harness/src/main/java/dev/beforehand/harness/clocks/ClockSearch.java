package dev.beforehand.harness.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.clocks.ClockPlan;
import dev.beforehand.faults.clocks.ClockRun;
import dev.beforehand.faults.clocks.ClockSimulator;
import dev.beforehand.faults.clocks.ClockStep;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.load.ClockUnderTest;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.replay.ClockReplayFile;
import dev.beforehand.harness.replay.ReplayJson;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.SeedSearch;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The search of a clock. It counts refusals, and makes each failure small. */
final class ClockSearch extends SeedSearch {
  private static final int MAX_REFUSAL_CHARACTERS = 160;
  private static final String MAY_REMEMBER =
      ", but two runs of one seed differ, so the clock may keep a time from an earlier run, as in a"
          + " real file; let it keep that in a Store";

  private final ClockUnderTest clock;

  private final ClockSimulator simulator;
  private final LongFunction<ClockPlan> plans;
  private long calls;
  private long refusals;
  private long longestBurst;
  private long longestStep;
  private @Nullable String firstRefusal;

  ClockSearch(
      ClockUnderTest clock,
      ClockSimulator simulator,
      LongFunction<ClockPlan> plans,
      VerdictAccumulator verdicts,
      SeedRange seeds) {
    super(verdicts, seeds);
    this.clock = clock;

    this.simulator = simulator;
    this.plans = plans;
  }

  @Override
  protected JudgedRun runSeed(long index, long seed) {
    ClockPlan plan = plans.apply(seed);
    ClockRun made = simulator.run(plan, header());
    for (ClockStep step : plan.steps()) {
      if (step.kind() == ClockStep.Kind.SET_CLOCK) {
        longestStep = Math.max(longestStep, Math.abs(step.amount()));
      } else if (!step.kind().isTimed()) {
        longestBurst = Math.max(longestBurst, step.amount());
      }
    }
    calls += made.calls();
    refusals += made.refusals().size();
    if (firstRefusal == null && !made.refusals().isEmpty()) {
      firstRefusal = made.refusals().get(0);
    }
    return judge(made, seed).revised((property, finding) -> revise(made, property, finding));
  }

  private Finding revise(ClockRun made, String property, Finding finding) {
    if (finding.verdict() == Verdict.VIOLATED) {
      return simulator.repeats() || !property.equals(Checker.NEAR_TIME.name())
          ? finding
          : Finding.unknown("a stamp is far from the time" + MAY_REMEMBER);
    }
    if (made.waitedInDoubt()) {
      return Finding.unknown("a call did not return" + MAY_REMEMBER);
    }
    String untested = made.untested();
    return untested == null ? finding : Finding.untested(untested);
  }

  private Header header() {
    return new Header(List.of(), false, Map.of())
        .with(ProtocolUnderTest.RECORDER, ProtocolUnderTest.BEFOREHAND)
        .with("protocol", clock.title());
  }

  private JudgedRun judge(ClockRun made, @Nullable Long seed) {
    return verdicts.selection().judge(new Run(made.history(), null, null), seed);
  }

  /** What the runs tried, and how many calls were refused. */
  String describeCalls() {
    return TextFormat.count(calls, "call")
        + ", bursts of up to "
        + TextFormat.number(longestBurst)
        + (longestStep == 0 ? "" : ", steps of up to " + Durations.format(longestStep))
        + (firstRefusal == null
            ? ""
            : "; %s refused, the first with %s"
                .formatted(
                    TextFormat.number(refusals),
                    TextFormat.clip(firstRefusal, MAX_REFUSAL_CHARACTERS)));
  }

  /** The assumption of the clock that these faults break, if any. */
  private List<String> excuses(String property, Collection<String> faults) {
    return simulator.toleratesSkew()
            || property.equals(Checker.HANDLERS)
            || !faults.contains(FaultKind.SKEW.toString())
        ? List.of()
        : List.of(ProtocolUnderTest.CLOCKS_AGREE);
  }

  /** The failure to report of a run that violates the property. */
  Failure failure(String property, JudgedRun found, boolean searched, boolean shrink) {
    ClockPlan drawn = plans.apply(requireNonNull(found.seed()));
    Function<ClockPlan, JudgedRun> run = plan -> judge(simulator.run(plan, header()), null);
    ClockPlan small =
        searched && shrink
            ? ClockPlanShrinker.shrink(drawn, plan -> run.apply(plan).violated().contains(property))
            : drawn;
    JudgedRun again = small.equals(drawn) ? found : run.apply(small);
    // A library that keeps something outside the simulation, as in a file, may not fail twice.
    boolean shrunk = !small.equals(drawn) && again.violated().contains(property);
    Result result = (shrunk ? again : found).result();
    List<String> names =
        Stream.concat(Stream.of(property), result.findings().keySet().stream())
            .distinct()
            .flatMap(
                name -> verdicts.selection().all().stream().filter(any -> any.name().equals(name)))
            .map(UserClassLoader::savedName)
            .toList();
    return new Failure(
        property,
        result,
        excuses(
            property,
            result.history().faults().stream().map(placed -> placed.fault().kind()).toList()),
        () ->
            ReplayJson.write(
                ClockReplayFile.of(clock.name(), simulator.nodes(), names, shrunk ? small : drawn)),
        shrunk ? found.result().history() : null,
        searched ? found.seed() : null);
  }
}
