package dev.beforehand.explore;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.Input.Simple;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The slow, obvious twin of the search in discrete time. It counts whole ticks from the first
 * request, keeps the tick at which each timer, hold and message is due, and lets one pause, delay
 * or partition begin at any moment. A message takes at most one tick.
 */
final class NaiveTimedChecker {
  private static final long TICK = GeneratedLease.TICK.toNanos();
  private static final String HOLD = "";

  private record Envelope(int to, Input.Deliver input, long due) {}

  /**
   * The system's state. A copy is changed until it is added to the set, and never after.
   *
   * @param deadlines for each process, those of its timers and of its {@link #HOLD}
   * @param links the messages on each link
   * @param fault null before the fault. It is then the paused process, the two ends of the slow
   *     link, or the process that is cut off, and empty once it has ended
   */
  private record World(
      long now,
      List<ProcessState> processes,
      List<Map<String, Long>> deadlines,
      List<List<Envelope>> links,
      Set<Integer> asked,
      @Nullable List<Integer> fault) {
    World copy(long time, @Nullable List<Integer> newFault) {
      return new World(
          time,
          new ArrayList<>(processes),
          deadlines.stream().<Map<String, Long>>map(HashMap::new).toList(),
          links.stream().<List<Envelope>>map(ArrayList::new).toList(),
          new HashSet<>(asked),
          newFault);
    }
  }

  /** What an invariant can see of each state that was reached. */
  final Set<AllStates<GeneratedLease.State>> snapshots = new HashSet<>();

  /** Whether time can pass while two processes hold the lock. */
  boolean overlaps;

  private final StepFunction function;
  private final int nodes;
  private final Set<FaultKind> faults;
  private final int horizon;
  private final Set<World> seen = new HashSet<>();
  private final Queue<World> queue = new ArrayDeque<>();

  NaiveTimedChecker(StepFunction function, Set<FaultKind> faults, int horizon) {
    this.function = function;
    this.nodes = function.nodes();
    this.faults = faults;
    this.horizon = horizon;
    World start =
        new World(
                0,
                Collections.nCopies(nodes, ProcessState.UNSTARTED),
                Collections.nCopies(nodes, Map.of()),
                Collections.nCopies(nodes * nodes, List.of()),
                Set.of(),
                null)
            .copy(0, null);
    for (int process = 0; process < nodes; process++) {
      step(start, process, Simple.START);
    }
    add(start);
    while (!queue.isEmpty()) {
      expand(queue.remove());
    }
  }

  private void expand(World world) {
    snapshots.add(AllStates.of(world.processes, GeneratedLease.State.class));
    for (int process = 0; process < nodes; process++) {
      expandProcess(world, process);
      for (int from = 0; from < nodes; from++) {
        expandLink(world, from, process);
      }
    }
    if (!world.asked.isEmpty() && mayAdvance(world)) {
      boolean beginsPastHorizon =
          world.now == horizon
              && world.deadlines.stream()
                  .anyMatch(due -> due.getOrDefault(HOLD, Long.MAX_VALUE) == horizon);
      overlaps |=
          !beginsPastHorizon
              && world.processes.stream().filter(any -> any.phase() == Phase.HOLDING).count() > 1;
      if (world.now < horizon) {
        add(world.copy(world.now + 1, world.fault));
      }
    }
  }

  private void expandProcess(World world, int process) {
    List<Input> inputs = new ArrayList<>();
    ProcessState state = world.processes.get(process);
    if (state.phase() == Phase.HOLDING) {
      inputs.add(Simple.RELEASE);
    }
    if (!world.asked.contains(process)) {
      inputs.add(Simple.REQUEST);
    }
    Map<String, Long> due = world.deadlines.get(process);
    for (String timer : state.timers()) {
      if (due.get(timer) <= world.now
          && state.timers().stream().allMatch(other -> due.get(timer) <= due.get(other))) {
        inputs.add(new Input.Timer(timer));
      }
    }
    for (Input input : inputs) {
      add(
          step(
              world.copy(world.now, isPaused(world, process) ? List.of() : world.fault),
              process,
              input));
    }
    if (mayFault(world, FaultKind.PAUSE) || mayFault(world, FaultKind.PARTITION)) {
      add(world.copy(world.now, List.of(process)));
    }
  }

  private void expandLink(World world, int from, int to) {
    if (!world.links.get(from * nodes + to).isEmpty()) {
      World next =
          world.copy(
              world.now, isPaused(world, to) || isCut(world, from, to) ? List.of() : world.fault);
      add(step(next, to, next.links.get(from * nodes + to).remove(0).input));
      if (from != to && mayFault(world, FaultKind.LOSS)) {
        World lost = world.copy(world.now, List.of());
        lost.links.get(from * nodes + to).remove(0);
        add(lost);
      }
    }
    if (from != to && mayFault(world, FaultKind.DELAY)) {
      add(world.copy(world.now, List.of(from, to)));
    }
  }

  private boolean mayAdvance(World world) {
    for (int process = 0; process < nodes; process++) {
      if (!isPaused(world, process)
          && world.deadlines.get(process).values().stream().anyMatch(due -> due <= world.now)) {
        return false;
      }
    }
    return world.links.stream()
        .flatMap(List::stream)
        .allMatch(
            sent ->
                sent.due > world.now
                    || isPaused(world, sent.to)
                    || isCut(world, sent.input.from(), sent.to)
                    || List.of(sent.input.from(), sent.to).equals(world.fault));
  }

  private boolean mayFault(World world, FaultKind kind) {
    return faults.contains(kind) && world.fault == null;
  }

  private boolean isPaused(World world, int process) {
    return faults.contains(FaultKind.PAUSE) && List.of(process).equals(world.fault);
  }

  private boolean isCut(World world, int from, int to) {
    return faults.contains(FaultKind.PARTITION)
        && world.fault != null
        && world.fault.contains(from) != world.fault.contains(to);
  }

  private World step(World world, int process, Input input) {
    Step step =
        function.step(
            process,
            world.processes.get(process),
            input,
            ActiveFaults.EPOCH_NANOS + world.now * TICK);
    world.processes.set(process, step.next());
    if (input == Simple.REQUEST) {
      world.asked.add(process);
    }
    Map<String, Long> due = world.deadlines.get(process);
    for (Effect effect : step.effects()) {
      if (effect instanceof Effect.Send send) {
        Input.Deliver message = new Input.Deliver(process, send.message(), null);
        world
            .links
            .get(process * nodes + send.to())
            .add(new Envelope(send.to(), message, world.now + (send.to() == process ? 0 : 1)));
      } else if (effect instanceof Effect.SetTimer timer) {
        due.put(timer.name(), world.now + timer.delayNanos() / TICK);
      } else if (effect instanceof Effect.Ok ok && ok.leaseNanos() != null) {
        due.put(HOLD, world.now + ok.leaseNanos() / TICK);
      }
    }
    due.keySet()
        .removeIf(
            name ->
                name.equals(HOLD)
                    ? step.next().phase() != Phase.HOLDING
                    : !step.next().timers().contains(name));
    return world;
  }

  private void add(World world) {
    if (seen.add(world)) {
      queue.add(world);
    }
  }
}
