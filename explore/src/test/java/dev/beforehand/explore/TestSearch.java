package dev.beforehand.explore;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Violation;
import dev.beforehand.explore.ExplorationResult.Counterexample;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.system.ExploredRun;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Puts a question to the {@link ModelChecker}. A counterexample counts only if the simulator can
 * follow it, and the history checker finds the violation where a history can show it.
 */
final class TestSearch {
  private final Service<?, ?> protocol;
  private Clock clock = new LamportClock();
  private long nodes = Bounds.UNLIMITED;
  private long requests = Bounds.UNLIMITED;
  private List<String> faults = List.of();
  private List<String> properties = List.of();
  private int threads = 2;

  TestSearch(Service<?, ?> protocol) {
    this.protocol = protocol;
  }

  TestSearch clock(Clock kind) {
    clock = kind;
    return this;
  }

  TestSearch nodes(int count) {
    nodes = count;
    return this;
  }

  TestSearch requests(int count) {
    requests = count;
    return this;
  }

  TestSearch faults(String... names) {
    faults = List.of(names);
    return this;
  }

  TestSearch properties(String... names) {
    properties = List.of(names);
    return this;
  }

  TestSearch threads(int count) {
    threads = count;
    return this;
  }

  Answers explore(Limits limits) {
    Traits traits = protocol.traits();
    List<Property> judged = new ArrayList<>();
    (properties.isEmpty() ? traits.properties() : properties)
        .forEach(name -> judged.add(Checker.property(name)));
    judged.addAll(limits.invariants);
    ExplorationResult result =
        ModelChecker.explore(
            new ModelChecker.Question(
                new StepFunction(protocol, clock, nodes == Bounds.UNLIMITED ? 3 : (int) nodes),
                FaultKind.parse(faults),
                judged,
                properties.isEmpty() && traits.hasDefaultProperties()),
            List.of(),
            limits.settings(nodes, requests),
            threads,
            Duration.ofSeconds(10),
            System.nanoTime());
    Map<String, Answers.Confirmed> confirmed = new HashMap<>();
    result
        .answers()
        .forEach(
            (property, answer) ->
                Optional.ofNullable(answer.counterexample())
                    .flatMap(example -> confirm(property, example, limits))
                    .ifPresent(violation -> confirmed.put(property, violation)));
    return new Answers(result, confirmed);
  }

  private Optional<Answers.Confirmed> confirm(
      String property, Counterexample example, Limits limits) {
    Run run = replay(example);
    List<String> applied = run.history().faults().stream().map(any -> any.fault().kind()).toList();
    return Checker.check(new Analysis(run.history()), List.of(Checker.listed(property)))
        .violations()
        .stream()
        .filter(violation -> violation.property().equals(property))
        .map(Violation::summary)
        .findFirst()
        .or(() -> Optional.ofNullable(example.claim()))
        .or(
            () ->
                limits.invariants.stream()
                    .filter(any -> any.name().equals(property) && !any.isTrueOf(lastStates(run)))
                    .map(StateCondition::title)
                    .findFirst())
        .filter(summary -> run.doubt() == null)
        .map(
            summary ->
                new Answers.Confirmed(
                    summary,
                    run.schedule(),
                    !protocol.traits().excuses(property, applied).isEmpty()));
  }

  private static List<ProcessState> lastStates(Run run) {
    Map<Integer, ProcessState> last = new TreeMap<>();
    run.trace().forEach(step -> last.put(step.process(), step.step().next()));
    return List.copyOf(last.values());
  }

  private Run replay(Counterexample example) {
    ExploredRun path = example.run();
    ScheduleReplayer exact =
        new ScheduleReplayer(
            new StepFunction(protocol, clock, path.nodes()),
            new Header(List.of(), protocol.traits().isTimed(), Map.of("recorder", "beforehand")),
            SimulationMode.WITH_STATES);
    Ending ending = example.settled() ? Ending.SETTLED : Ending.UNSETTLED;
    Schedule schedule =
        new Schedule(path.nodes(), path.moves(), 0, ending, false, path.timed(), path.firstDraws());
    return (path.timed() ? exact : exact.paced()).run(schedule);
  }
}
