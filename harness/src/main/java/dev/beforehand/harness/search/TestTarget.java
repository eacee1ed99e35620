package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.replay.ReplayFile;
import dev.beforehand.harness.replay.ReplayJson;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.workloads.WorkloadProperties;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A protocol with the properties that it is judged for: what a search, a shrinker and a replay
 * share.
 *
 * @param handlerLimit how long one call of a handler may take
 */
public record TestTarget(
    ProtocolUnderTest subject, PropertySelection properties, Duration handlerLimit) {

  public TestTarget {
    properties = properties.withModelOf(subject.traits().workload());
  }

  /** The header that a run begins with. */
  public Header header(@Nullable Long seed) {
    return subject.header(PropertySelection.namesForHeader(properties.required()), seed);
  }

  public JudgedRun judge(Run run, @Nullable Long seed) {
    return properties.judge(run, seed);
  }

  /**
   * The target for the report of one failure. Its property is first, so that its violation leads
   * wherever several are listed. Other conditions on states are left out, since they may make no
   * sense of a run that was shrunk to fewer processes.
   */
  public TestTarget withFirst(String property) {
    List<Property> sorted = new ArrayList<>(properties.all());
    sorted.removeIf(any -> any instanceof StateCondition && !any.name().equals(property));
    sorted.sort(Comparator.comparing(any -> !any.name().equals(property)));
    Set<String> optional = new HashSet<>(properties.optional());
    optional.remove(property);
    return new TestTarget(subject, new PropertySelection(sorted, optional), handlerLimit);
  }

  /** The class of each invariant that a replay can load by itself. */
  private Map<String, String> invariantClasses(List<String> names) {
    Map<String, String> classes = new TreeMap<>();
    for (String name : names) {
      if (property(name) instanceof StateCondition condition && condition.className() != null) {
        classes.put(name, condition.className());
      }
    }
    return classes;
  }

  /** The property of this name, or null for {@link Checker#HANDLERS}. */
  @Nullable Property property(String name) {
    return properties.all().stream()
        .filter(any -> any.name().equals(name))
        .findFirst()
        .orElse(null);
  }

  /**
   * The failure that a run shows, with its replay file and the assumptions that its faults broke.
   */
  public Failure failure(String property, JudgedRun judged, @Nullable History unshrunk) {
    Run run = judged.run();
    Set<String> broken = new HashSet<>();
    run.history().faults().forEach(placed -> broken.add(placed.fault().kind()));
    if (run.lostMajority(subject.traits())) {
      broken.add(Traits.NO_MAJORITY);
    }
    Schedule schedule = run.schedule();
    List<String> names = run.history().header().properties();
    return new Failure(
        property,
        judged.result(),
        subject.excuses(property, broken),
        schedule == null
            ? null
            : () ->
                ReplayJson.write(
                    ReplayFile.of(subject, savedNames(names), invariantClasses(names), schedule)),
        unshrunk,
        judged.seed());
  }

  private List<String> savedNames(List<String> names) {
    return names.stream()
        .map(
            name ->
                Optional.ofNullable(property(name))
                    .filter(
                        any -> !WorkloadProperties.own(subject.traits().workload()).contains(any))
                    .map(UserClassLoader::savedName)
                    .orElse(name))
        .toList();
  }

  public Outcome.Conditions conditions(Set<FaultKind> faults, String setup, TestMethod method) {
    return new Outcome.Conditions(
        subject.name(), subject.title(), FaultKind.label(faults), setup, method);
  }

  /** The outcome, with what the protocol promises of each property under these faults. */
  public Outcome withExcuses(Outcome outcome, Set<FaultKind> faults, @Nullable Result lastRun) {
    List<String> asked = faults.stream().map(FaultKind::toString).toList();
    Map<String, List<String>> excuses = new HashMap<>();
    outcome.findings().keySet().forEach(name -> excuses.put(name, subject.excuses(name, asked)));
    outcome.failures().forEach(failure -> excuses.put(failure.property(), failure.excuses()));
    return new Outcome(
        outcome.conditions(),
        outcome.findings(),
        outcome.failures(),
        excuses,
        outcome.coverage(),
        lastRun,
        outcome.stats());
  }

  /** A replay that records each change of state, for a report. */
  public ScheduleReplayer replayerWithStates(int nodes) {
    return new ScheduleReplayer(subject.step(nodes), header(null), SimulationMode.WITH_STATES);
  }

  /** The run that {@code simulation} gives, or if a handler gets stuck, the run up to there. */
  public Run watch(Callable<Run> simulation) {
    try {
      return WatchedExecutor.watched(handlerLimit, simulation);
    } catch (WatchedExecutor.StuckHandlerException stuck) {
      return stuck.run;
    }
  }
}
