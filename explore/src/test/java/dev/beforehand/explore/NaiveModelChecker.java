package dev.beforehand.explore;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.Event;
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
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The model checker's slow, obvious twin: a queue, and a HashSet of objects. It judges nothing. It
 * allows one request of each process, one fault of one kind, and one early timer.
 */
final class NaiveModelChecker {
  /** A message, and which of its sender's steps sent it if runs are told apart. */
  private record MessageInFlight(Input.Deliver input, int step) {}

  /**
   * The system's state. A copy is changed until it is added to the set, and never after.
   *
   * @param spent what is used up: requests, the fault, and so on
   * @param copy the message that may arrive again, with its receiver
   * @param logs for each process its inputs and the grants before its request, and last all grants,
   *     each with the holders of that moment
   */
  private record SystemState(
      List<ProcessState> processes,
      List<List<MessageInFlight>> links,
      List<String> spent,
      List<Object> copy,
      List<List<Object>> logs) {
    SystemState mutableCopy() {
      return new SystemState(
          new ArrayList<>(processes),
          new ArrayList<>(links),
          new ArrayList<>(spent),
          new ArrayList<>(copy),
          new ArrayList<>(logs));
    }
  }

  /** A state, with a shortest way there. */
  final class ReachedState {
    final List<Move> moves;
    private final SystemState system;

    private ReachedState(SystemState system, List<Move> moves) {
      this.system = system;
      this.moves = moves;
    }

    long count(Phase phase) {
      return system.processes.stream().filter(process -> process.phase() == phase).count();
    }

    /** Whether nothing but timers is obliged to happen. */
    boolean isQuiet() {
      return count(Phase.HOLDING) == 0
          && (count(Phase.DOWN) == 0 || !faults.contains(FaultKind.RESTART))
          && system.links.stream().allMatch(List::isEmpty);
    }

    /** A process that is down and has messages to itself left, or -1. */
    private int withOwnMessagesWhileDown() {
      for (int process = 0; process < nodes; process++) {
        if (system.processes.get(process).phase() == Phase.DOWN
            && !system.links.get(process * nodes + process).isEmpty()) {
          return process;
        }
      }
      return -1;
    }

    boolean hasTimers() {
      return system.processes.stream().anyMatch(process -> !process.timers().isEmpty());
    }

    private ReachedState after(Move move) {
      return new ReachedState(system.mutableCopy(), plus(moves, move));
    }
  }

  private final StepFunction function;
  private final int nodes;
  private final Set<FaultKind> faults;
  private final int appMessages;
  private final boolean tellsRunsApart;
  private final Set<SystemState> seen = new HashSet<>();
  private final Queue<ReachedState> queue = new ArrayDeque<>();

  /**
   * A search of this protocol.
   *
   * @param tellsRunsApart whether runs are the same only if no checker could tell them apart
   */
  NaiveModelChecker(
      StepFunction function, Set<FaultKind> faults, int appMessages, boolean tellsRunsApart) {
    this.function = function;
    this.nodes = function.nodes();
    this.faults = faults;
    this.appMessages = appMessages;
    this.tellsRunsApart = tellsRunsApart;
  }

  /** All states, nearest first, or none if there are more than the limit. */
  List<ReachedState> search(int limit) {
    SystemState blank =
        new SystemState(
            Collections.nCopies(nodes, ProcessState.UNSTARTED),
            Collections.nCopies(nodes * nodes, List.of()),
            List.of(),
            List.of(),
            Collections.nCopies(nodes + 1, List.of()));
    ReachedState start = new ReachedState(blank.mutableCopy(), List.of());
    for (int process = 0; process < nodes; process++) {
      step(start.system, process, Simple.START, -1);
    }
    add(start);
    List<ReachedState> visits = new ArrayList<>();
    while (!queue.isEmpty() && seen.size() <= limit) {
      ReachedState visit = queue.remove();
      visits.add(visit);
      int dying = visit.withOwnMessagesWhileDown();
      if (dying >= 0) {
        loseNewest(visit, dying, dying);
      }
      for (int process = 0; process < nodes && dying < 0; process++) {
        expandProcess(visit, process);
        for (int from = 0; from < nodes; from++) {
          expandLink(visit, from, process);
        }
      }
    }
    return queue.isEmpty() ? visits : List.of();
  }

  private void expandProcess(ReachedState visit, int process) {
    ProcessState state = visit.system.processes.get(process);
    List<String> spent = visit.system.spent;
    if (state.phase() == Phase.DOWN) {
      if (faults.contains(FaultKind.RESTART)) {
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
        take(visit, Move.between(Kind.TELL, process, to, 0), new Input.SendAppMessage(to), "app");
      }
    }
    if (may(visit, FaultKind.CRASH) || may(visit, FaultKind.RESTART)) {
      take(visit, Move.of(Kind.CRASH, process), Simple.CRASH, "fault");
    }
  }

  private void expandLink(ReachedState visit, int from, int to) {
    int length = visit.system.links.get(from * nodes + to).size();
    boolean up = visit.system.processes.get(to).phase() != Phase.DOWN;
    if (length > 0 && visit.system.processes.get(from).phase() == Phase.DOWN) {
      loseNewest(visit, from, to);
    }
    if (length > 0) {
      add(receive(visit, Move.between(Kind.DELIVER, to, from, 0), up));
    }
    for (int position = 1;
        position < length && from != to && may(visit, FaultKind.REORDER);
        position++) {
      add(receive(visit, Move.between(Kind.DELIVER, to, from, position), true), "fault");
    }
    if (length > 0 && from != to && may(visit, FaultKind.LOSS)) {
      add(receive(visit, Move.between(Kind.LOSE, to, from, 0), false), "fault");
    }
    if (length > 0 && from != to && may(visit, FaultKind.DUPLICATE)) {
      ReachedState next = receive(visit, Move.between(Kind.DELIVER, to, from, 0), true);
      next.system.copy.addAll(List.of(to, visit.system.links.get(from * nodes + to).get(0)));
      // A replay ignores this move, which marks the place of the original.
      add(new ReachedState(next.system, plus(next.moves, Move.of(Kind.NOTE, to))), "fault");
    }
    List<Object> copy = visit.system.copy;
    if (!copy.isEmpty()
        && copy.get(0).equals(to)
        && ((MessageInFlight) copy.get(1)).input.from() == from) {
      Move delivery = Move.between(Kind.DELIVER, to, from, 0);
      List<Move> since =
          visit.moves.subList(visit.moves.indexOf(Move.of(Kind.NOTE, to)), visit.moves.size());
      ReachedState next =
          visit.after(
              Move.between(Kind.DUPLICATE, to, from, Collections.frequency(since, delivery)));
      MessageInFlight sent = (MessageInFlight) copy.get(1);
      next.system.copy.clear();
      step(next.system, to, sent.input, sent.step);
      add(next);
    }
  }

  private void loseNewest(ReachedState visit, int from, int to) {
    ReachedState next = visit.after(Move.between(Kind.LOSE_IN_CRASH, to, from, 0));
    List<MessageInFlight> link = next.system.links.get(from * nodes + to);
    next.system.links.set(from * nodes + to, link.subList(0, link.size() - 1));
    add(next);
  }

  private boolean may(ReachedState visit, FaultKind kind) {
    return faults.contains(kind) && !visit.system.spent.contains("fault");
  }

  private ReachedState receive(ReachedState visit, Move move, boolean arrives) {
    ReachedState next = visit.after(move);
    int link = move.peer() * nodes + move.process();
    List<MessageInFlight> rest = new ArrayList<>(next.system.links.get(link));
    MessageInFlight sent = rest.remove(move.position());
    next.system.links.set(link, rest);
    if (arrives) {
      step(next.system, move.process(), sent.input, sent.step);
    }
    return next;
  }

  private void take(ReachedState visit, Move move, Input input, String... spends) {
    ReachedState next = visit.after(move);
    Collections.addAll(next.system.spent, spends);
    step(next.system, move.process(), input, -1);
    add(next);
  }

  private void step(SystemState system, int process, Input input, int cause) {
    Step step = function.step(process, system.processes.get(process), input, 0);
    system.processes.set(process, step.next());
    log(system, process, List.of(input, cause));
    for (Effect effect : step.effects()) {
      if (effect instanceof Effect.Send send) {
        Input.Deliver message = new Input.Deliver(process, send.message(), send.stamp());
        MessageInFlight sent = new MessageInFlight(message, system.logs.get(process).size());
        for (int to = 0; to < nodes; to++) {
          if (send.reaches(process, to)) {
            int link = process * nodes + to;
            system.links.set(link, plus(system.links.get(link), sent));
          }
        }
      } else if (effect instanceof Effect.Invoke call && call.f().equals(Event.ACQUIRE)) {
        log(system, process, system.logs.get(nodes));
      } else if (effect instanceof Effect.Ok ok && ok.f().equals(Event.ACQUIRE)) {
        log(
            system,
            nodes,
            List.of(
                process,
                system.processes.stream().map(other -> other.phase() == Phase.HOLDING).toList()));
        system.spent.removeIf("timeout"::equals);
      } else if (effect instanceof Effect.Fail) {
        system.spent.removeIf("timeout"::equals);
      }
    }
  }

  private void log(SystemState system, int log, Object entry) {
    if (tellsRunsApart) {
      system.logs.set(log, plus(system.logs.get(log), entry));
    }
  }

  private void add(ReachedState visit, String... spends) {
    SystemState system = visit.system;
    Collections.addAll(system.spent, spends);
    for (int gone = 0; gone < nodes && faults.contains(FaultKind.CRASH); gone++) {
      if (system.processes.get(gone).phase() == Phase.DOWN) {
        system.processes.set(gone, ProcessState.UNSTARTED);
        system.spent.remove("request " + gone);
        for (int from = 0; from < nodes; from++) {
          system.links.set(from * nodes + gone, List.of());
        }
      }
    }
    Collections.sort(system.spent);
    if (seen.add(system)) {
      queue.add(visit);
    }
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
