package dev.beforehand.harness.explore;

import dev.beforehand.faults.Move;
import dev.beforehand.faults.Move.Kind;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Input;
import dev.beforehand.impl.Input.Simple;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Step;
import dev.beforehand.impl.StepFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The model checker's slow, obvious twin: a queue, and a HashSet of objects. It judges nothing. It
 * allows one request of each process, one fault of one kind, and one early timer.
 */
final class Twin {
  /** A message, and which of its sender's steps sent it if runs are told apart. */
  private record Letter(Input.Deliver input, int step) {}

  /**
   * The system's state. A copy is changed until it is added to the set, and never after.
   *
   * @param spent what is used up: requests, the fault, and so on
   * @param copy the message that may arrive again, with its receiver
   * @param logs for each process its inputs and the grants before its request, and last all grants
   */
  private record World(
      List<ProcessState> processes,
      List<List<Letter>> links,
      List<String> spent,
      List<Object> copy,
      List<List<Object>> logs) {
    World again() {
      return new World(
          new ArrayList<>(processes),
          new ArrayList<>(links),
          new ArrayList<>(spent),
          new ArrayList<>(copy),
          new ArrayList<>(logs));
    }
  }

  /** A state, with a shortest way there. */
  final class Visit {
    final List<Move> moves;
    private final World world;

    private Visit(World world, List<Move> moves) {
      this.world = world;
      this.moves = moves;
    }

    long count(Phase phase) {
      return world.processes.stream().filter(process -> process.phase() == phase).count();
    }

    /** Whether nothing but timers is obliged to happen. */
    boolean isQuiet() {
      return count(Phase.HOLDING) == 0
          && (count(Phase.DOWN) == 0 || !fault.equals("restart"))
          && world.links.stream().allMatch(List::isEmpty);
    }

    boolean hasTimers() {
      return world.processes.stream().anyMatch(process -> !process.timers().isEmpty());
    }

    private Visit after(Move move) {
      return new Visit(world.again(), plus(moves, move));
    }
  }

  private final StepFunction function;
  private final int nodes;
  private final String fault;
  private final int appMessages;
  private final boolean tellsRunsApart;
  private final Set<World> seen = new HashSet<>();
  private final Queue<Visit> queue = new ArrayDeque<>();

  /**
   * A search of this protocol.
   *
   * @param tellsRunsApart whether runs are the same only if no checker could tell them apart
   */
  Twin(StepFunction function, String fault, int appMessages, boolean tellsRunsApart) {
    this.function = function;
    this.nodes = function.nodes();
    this.fault = fault;
    this.appMessages = appMessages;
    this.tellsRunsApart = tellsRunsApart;
  }

  /** All states, nearest first, or none if there are more than the limit. */
  List<Visit> search(int limit) {
    World blank =
        new World(
            Collections.nCopies(nodes, ProcessState.UNSTARTED),
            Collections.nCopies(nodes * nodes, List.of()),
            List.of(),
            List.of(),
            Collections.nCopies(nodes + 1, List.of()));
    Visit start = new Visit(blank.again(), List.of());
    for (int process = 0; process < nodes; process++) {
      step(start.world, process, Simple.START, -1);
    }
    add(start);
    List<Visit> visits = new ArrayList<>();
    while (!queue.isEmpty() && seen.size() <= limit) {
      Visit visit = queue.remove();
      visits.add(visit);
      for (int process = 0; process < nodes; process++) {
        expandProcess(visit, process);
        for (int from = 0; from < nodes; from++) {
          expandLink(visit, from, process);
        }
      }
    }
    return queue.isEmpty() ? visits : List.of();
  }

  private void expandProcess(Visit visit, int process) {
    ProcessState state = visit.world.processes.get(process);
    List<String> spent = visit.world.spent;
    if (state.phase() == Phase.DOWN) {
      if (fault.equals("restart")) {
        take(visit, Move.of(Kind.RESTART, process), Simple.RESTART);
      }
      return;
    }
    if (state.phase() == Phase.HOLDING) {
      take(visit, Move.of(Kind.RELEASE, process), Simple.RELEASE);
    }
    if (state.phase() == Phase.IDLE && !spent.contains("request " + process)) {
      take(visit, Move.of(Kind.REQUEST, process), Simple.REQUEST, "request " + process);
    }
    for (String timer : state.timers()) {
      if (visit.isQuiet() && visit.count(Phase.WAITING) > 0) {
        take(visit, Move.timer(process, timer), new Input.Timer(timer), "timeout");
      } else if (!spent.contains("early")) {
        take(visit, Move.timer(process, timer), new Input.Timer(timer), "early");
      }
    }
    for (int to = 0; to < nodes && Collections.frequency(spent, "app") < appMessages; to++) {
      if (to == process) {
        take(visit, Move.of(Kind.LOCAL, process), Simple.LOCAL, "app");
      } else {
        take(visit, Move.between(Kind.TELL, process, to, 0), new Input.Tell(to), "app");
      }
    }
    if (may(visit, "crash") || may(visit, "restart")) {
      take(visit, Move.of(Kind.CRASH, process), Simple.CRASH, "fault");
    }
  }

  private void expandLink(Visit visit, int from, int to) {
    int length = visit.world.links.get(from * nodes + to).size();
    boolean up = visit.world.processes.get(to).phase() != Phase.DOWN;
    if (length > 0) {
      add(receive(visit, Move.between(Kind.DELIVER, to, from, 0), up));
    }
    for (int position = 1; position < length && from != to && may(visit, "reorder"); position++) {
      add(receive(visit, Move.between(Kind.DELIVER, to, from, position), true), "fault");
    }
    if (length > 0 && from != to && may(visit, "loss")) {
      add(receive(visit, Move.between(Kind.LOSE, to, from, 0), false), "fault");
    }
    if (length > 0 && from != to && may(visit, "duplicate")) {
      Visit next = receive(visit, Move.between(Kind.DELIVER, to, from, 0), true);
      next.world.copy.addAll(List.of(to, visit.world.links.get(from * nodes + to).get(0)));
      // A replay ignores this move, which marks the place of the original.
      add(new Visit(next.world, plus(next.moves, Move.of(Kind.NOTE, to))), "fault");
    }
    List<Object> copy = visit.world.copy;
    if (!copy.isEmpty() && copy.get(0).equals(to) && ((Letter) copy.get(1)).input.from() == from) {
      Move delivery = Move.between(Kind.DELIVER, to, from, 0);
      List<Move> since =
          visit.moves.subList(visit.moves.indexOf(Move.of(Kind.NOTE, to)), visit.moves.size());
      Visit next =
          visit.after(
              Move.between(Kind.DUPLICATE, to, from, Collections.frequency(since, delivery)));
      Letter letter = (Letter) copy.get(1);
      next.world.copy.clear();
      step(next.world, to, letter.input, letter.step);
      add(next);
    }
  }

  private boolean may(Visit visit, String kind) {
    return fault.equals(kind) && !visit.world.spent.contains("fault");
  }

  private Visit receive(Visit visit, Move move, boolean arrives) {
    Visit next = visit.after(move);
    int link = move.peer() * nodes + move.process();
    List<Letter> rest = new ArrayList<>(next.world.links.get(link));
    Letter letter = rest.remove(move.position());
    next.world.links.set(link, rest);
    if (arrives) {
      step(next.world, move.process(), letter.input, letter.step);
    }
    return next;
  }

  private void take(Visit visit, Move move, Input input, String... spends) {
    Visit next = visit.after(move);
    Collections.addAll(next.world.spent, spends);
    step(next.world, move.process(), input, -1);
    add(next);
  }

  private void step(World world, int process, Input input, int cause) {
    Step step = function.step(process, world.processes.get(process), input, 0);
    world.processes.set(process, step.next());
    log(world, process, List.of(input, cause));
    for (Effect effect : step.effects()) {
      if (effect instanceof Effect.Send send) {
        Input.Deliver message = new Input.Deliver(process, send.message(), send.stamp());
        Letter letter = new Letter(message, world.logs.get(process).size());
        for (int to = 0; to < nodes; to++) {
          if (send.reaches(process, to)) {
            int link = process * nodes + to;
            world.links.set(link, plus(world.links.get(link), letter));
          }
        }
      } else if (effect instanceof Effect.Invoke call && call.f().equals("acquire")) {
        log(world, process, world.logs.get(nodes));
      } else if (effect instanceof Effect.Ok ok && ok.f().equals("acquire")) {
        log(world, nodes, process);
        world.spent.removeIf("timeout"::equals);
      } else if (effect instanceof Effect.Fail) {
        world.spent.removeIf("timeout"::equals);
      }
    }
  }

  private void log(World world, int log, Object entry) {
    if (tellsRunsApart) {
      world.logs.set(log, plus(world.logs.get(log), entry));
    }
  }

  private void add(Visit visit, String... spends) {
    World world = visit.world;
    Collections.addAll(world.spent, spends);
    for (int gone = 0; gone < nodes && fault.equals("crash"); gone++) {
      if (world.processes.get(gone).phase() == Phase.DOWN) {
        world.processes.set(gone, ProcessState.UNSTARTED);
        world.spent.remove("request " + gone);
        for (int from = 0; from < nodes; from++) {
          world.links.set(from * nodes + gone, List.of());
        }
      }
    }
    Collections.sort(world.spent);
    if (seen.add(world)) {
      queue.add(visit);
    }
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
