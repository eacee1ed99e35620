package dev.beforehand.harness.search;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.models.Models;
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
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.reports.index.TestMethod;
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
 * @param fencingIfTokens whether a run in which the lock gives tokens is judged for fencing too
 */
public record TestTarget(
    ProtocolUnderTest subject,
    List<Property> properties,
    Duration handlerLimit,
    boolean fencingIfTokens) {

  public TestTarget {
    Workload<?> workload = subject.traits().workload();
    properties = properties.stream().map(any -> withModelOf(workload, any)).toList();
  }

  /** Gives {@code linearizable} the model that the workload is or names, unless it has its own. */
  public static Property withModelOf(Workload<?> workload, Property property) {
    if (!(property instanceof Linearizable linearizable)
        || linearizable.options().model() != null) {
      return property;
    }
    if (workload instanceof Model<?, ?> model) {
      return linearizable.model(model);
    }
    return workload
        .model()
        .map(name -> linearizable.model(Models.named(name, linearizable.options().initial())))
        .orElse(linearizable);
  }

  /** A target that is judged for these properties and no other. */
  public TestTarget(ProtocolUnderTest subject, List<Property> properties, Duration handlerLimit) {
    this(subject, properties, handlerLimit, false);
  }

  /**
   * This target with one more property.
   *
   * @throws InputException if its name is taken
   */
  public TestTarget with(Property property) {
    if (propertyNames().contains(property.name())) {
      throw new InputException("the name '" + property.name() + "' is taken");
    }
    List<Property> all = new ArrayList<>(properties);
    all.add(property);
    return new TestTarget(
        subject, all, handlerLimit, fencingIfTokens && !property.equals(Checker.FENCING));
  }

  public List<String> propertyNames() {
    return properties.stream().map(Property::name).toList();
  }

  /** The header of a history. It lists no condition that is only asked of the runs together. */
  public Header header(@Nullable Long seed) {
    return subject.header(
        properties.stream()
            .filter(any -> !StateCondition.isReachability(any))
            .map(Property::name)
            .toList(),
        seed);
  }

  public JudgedRun judge(Run run, @Nullable Long seed) {
    if (!fencingIfTokens
        || !hasToken(run.history())
        || !Checker.FENCING.appliesTo(new Analysis(run.history()))) {
      return JudgedRun.of(run, properties, seed);
    }
    TestTarget fenced = with(Checker.FENCING);
    Header header = run.history().header();
    History history =
        run.history()
            .withHeader(
                new Header(fenced.header(seed).properties(), header.timed(), header.about()));
    return fenced.judge(new Run(history, run.schedule(), run.doubt(), run.trace()), seed);
  }

  private static boolean hasToken(History history) {
    for (int event = 0; event < history.size(); event++) {
      if (history.token(event) != History.ABSENT) {
        return true;
      }
    }
    return false;
  }

  /**
   * The target for the report of one failure. Its property is first, so that its violation leads
   * wherever several are listed. Other conditions on states are left out, since they may make no
   * sense of a run that was shrunk to fewer processes.
   */
  public TestTarget withFirst(String property) {
    if (fencingIfTokens && property.equals(Checker.FENCING.name())) {
      return with(Checker.FENCING).withFirst(property);
    }
    List<Property> sorted = new ArrayList<>(properties);
    sorted.removeIf(any -> any instanceof StateCondition && !any.name().equals(property));
    sorted.sort(Comparator.comparing(any -> !any.name().equals(property)));
    return new TestTarget(subject, sorted, handlerLimit, fencingIfTokens);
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
    return properties.stream().filter(any -> any.name().equals(name)).findFirst().orElse(null);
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
                Optional.ofNullable(property(name)).map(UserClassLoader::savedName).orElse(name))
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
