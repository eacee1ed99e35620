package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Witness.Wait;
import dev.beforehand.checker.Witness.WaitKind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the likely cause of each request that is never answered, such as a crash or a lost message.
 * It knows no protocol, so it gives the most direct cause that the history shows. It never decides
 * a verdict.
 */
final class WaitDiagnosis {
  private static final int MAX_EXPLAINED = 16;

  private final Analysis analysis;
  private final History history;
  private final CausalGraph graph;

  WaitDiagnosis(Analysis analysis) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.graph = analysis.graph();
  }

  /** The first few waits: those that a crash or a loss explains, then any cycle, then the rest. */
  List<Wait> waits(List<Operation> waiting) {
    List<Operation> sorted = new ArrayList<>(waiting);
    sorted.sort(Comparator.comparingInt(call -> graph.rank(call.invoke())));
    List<Wait> waits = new ArrayList<>();
    List<Operation> others = new ArrayList<>();
    for (Operation call : sorted.subList(0, Math.min(MAX_EXPLAINED, sorted.size()))) {
      crashedPeer(call)
          .or(() -> crashedHolder(call))
          .or(() -> lostMessage(call))
          .or(() -> crashedRequester(call))
          .ifPresentOrElse(waits::add, () -> others.add(call));
    }
    if (others.isEmpty()) {
      return waits;
    }
    Wait root = waits.isEmpty() ? null : waits.get(0);
    WaitForGraph waitsFor = new WaitForGraph(analysis, sorted, this::isOld);
    List<Wait> cycle = waitsFor.cycle();
    if (cycle.stream()
        .noneMatch(wait -> waits.stream().anyMatch(any -> any.request() == wait.request()))) {
      waits.addAll(cycle);
      cycle.forEach(wait -> others.removeIf(call -> call.invoke() == wait.request()));
    }
    List<Wait> rest = new ArrayList<>();
    for (Operation call : others) {
      faultOnLink(call)
          .ifPresentOrElse(waits::add, () -> rest.add(withoutDirectCause(call, waitsFor, root)));
    }
    waits.addAll(rest);
    return waits;
  }

  /** Whether a message that was sent here would have arrived by the end of the history. */
  private boolean isOld(int send) {
    Ending ending = history.ending();
    return ending.state() == Ending.State.SETTLED
        || (ending.time() != null
            && ending.patience() != null
            && history.time(send) != History.ABSENT
            && history.time(send) <= ending.time() - ending.patience());
  }

  /** A process that is down for good, and that the call has had no answer from. */
  private Optional<Wait> crashedPeer(Operation call) {
    Set<String> silent = new HashSet<>();
    eventsSince(call).forEach(event -> silent.addAll(history.to(event)));
    if (silent.isEmpty() && history.hasMessages()) {
      // It asked nobody, so a message that never reached it says more than a guess.
      if (lostMessage(call).isPresent()) {
        return Optional.empty();
      }
      silent.addAll(history.processes());
    }
    eventsSince(call)
        .map(history::sendOf)
        .filter(send -> send != History.NONE && isAnswer(send, call))
        .forEach(send -> silent.remove(history.processName(send)));
    return IntStream.range(0, history.processes().size())
        .map(graph::last)
        .filter(
            last ->
                history.type(last) == EventType.CRASH && silent.contains(history.processName(last)))
        .mapToObj(crash -> onCrash(call, crash, "it needs an answer from %s, which crashed"))
        .findFirst();
  }

  /** Whether the sender had had a message that the caller sent for this call. */
  private boolean isAnswer(int send, Operation call) {
    int since = graph.rank(call.invoke());
    for (int e = send; e != History.NONE && graph.rank(e) > since; e = graph.previous(e)) {
      int asked = history.sendOf(e);
      if (asked != History.NONE
          && history.process(asked) == history.process(call.invoke())
          && graph.rank(asked) > since) {
        return true;
      }
    }
    return false;
  }

  private Optional<Wait> crashedHolder(Operation call) {
    return lockOf(call)
        .flatMap(lock -> lock.holds().stream())
        .max(Comparator.comparingInt(hold -> graph.rank(hold.grant())))
        .filter(Hold::crashed)
        .map(hold -> onCrash(call, hold.end(), "%s crashed while it held the lock"));
  }

  private Optional<Wait> crashedRequester(Operation call) {
    return lockOf(call)
        .flatMap(lock -> lock.requests().stream())
        .filter(request -> request.outcome() == Operation.Outcome.CRASHED)
        .findFirst()
        .map(request -> onCrash(call, request.end(), "%s crashed with a request still pending"));
  }

  /**
   * The latest message to the caller, or from it since the call, that never arrived and is not
   * still on its way.
   */
  private Optional<Wait> lostMessage(Operation call) {
    String caller = history.processName(call.invoke());
    Map<Integer, Set<String>> reached = new HashMap<>();
    for (int rank = history.size() - 1; rank >= 0; rank--) {
      int event = graph.atRank(rank);
      if (history.type(event) == EventType.RECEIVE) {
        reached
            .computeIfAbsent(history.sendOf(event), send -> new HashSet<>())
            .add(history.processName(event));
      } else if (history.type(event) == EventType.SEND
          && !Event.APPLICATION.equals(history.f(event))) {
        Set<String> receivers = Objects.requireNonNullElse(reached.remove(event), Set.of());
        boolean own = history.processName(event).equals(caller) && rank > graph.rank(call.invoke());
        for (String target : history.to(event)) {
          if (!receivers.contains(target)
              && (own || target.equals(caller))
              && (isOld(event) || faultOn(event, target).isPresent())) {
            return Optional.of(onLoss(call, event, own, target));
          }
        }
      }
    }
    return Optional.empty();
  }

  private Optional<AppliedFault> faultOn(int send, String target) {
    String id = history.event(send).message();
    return faults()
        .filter(any -> Objects.equals(id, any.message()) && any.targets().contains(target))
        .findFirst();
  }

  private Wait onLoss(Operation call, int send, boolean own, String target) {
    String sender = history.processName(send);
    String other = own ? target : sender;
    String message = Phrases.message(history, send);
    String reason =
        own
            ? "its " + message + " never reached " + Phrases.process(target)
            : Phrases.process(sender) + "'s " + message + " never reached it";
    AppliedFault fault = faultOn(send, target).orElse(null);
    // A crash loses what was on its way to the process, and may lose what it had sent.
    boolean otherCrashed = fault == null && (own ? crashOf(target) != null : crashesAfter(send));
    if (otherCrashed) {
      reason += own ? ", which crashed" : ", because " + Phrases.process(sender) + " crashed";
      return new Wait(call.invoke(), other, send, crashOf(other), WaitKind.CRASH, reason);
    }
    return new Wait(
        call.invoke(),
        other,
        send,
        fault != null ? fault : crashOf(target),
        WaitKind.LOST_MESSAGE,
        reason);
  }

  private boolean crashesAfter(int event) {
    return eventsFrom(event).anyMatch(later -> history.type(later).isCrashOrRestart());
  }

  /** The last fault that copied or reordered a message to the caller. */
  private Optional<Wait> faultOnLink(Operation call) {
    String caller = history.processName(call.invoke());
    return faults()
        .filter(fault -> fault.message() != null && fault.targets().indexOf(caller) == 1)
        .reduce((earlier, later) -> later)
        .map(fault -> onMessageFault(call, fault));
  }

  private static Wait onMessageFault(Operation call, AppliedFault fault) {
    return new Wait(
        call.invoke(), null, History.NONE, fault, WaitKind.MESSAGE_FAULT, fault.detail());
  }

  /** The root is the first wait that a crash or a loss explains, if there is one. */
  private Wait withoutDirectCause(Operation call, WaitForGraph waitsFor, @Nullable Wait root) {
    if (root != null) {
      String reason =
          "it may be queued behind " + Phrases.who(history, root.request()) + ", which is stuck";
      return waitsFor
          .explain(call)
          .orElse(
              new Wait(
                  call.invoke(), null, History.NONE, root.fault(), WaitKind.OTHER_WAITER, reason));
    }
    for (int event = 0; event < history.size(); event++) {
      if (history.type(event).isCrashOrRestart()) {
        String reason = "it has not been served since " + Phrases.who(history, event) + " crashed";
        return new Wait(
            call.invoke(),
            null,
            event,
            crashOf(history.processName(event)),
            WaitKind.CRASH,
            reason);
      }
    }
    return faults()
        .filter(any -> any.message() != null)
        .findFirst()
        .map(fault -> onMessageFault(call, fault))
        .or(() -> waitsFor.explain(call))
        .orElseGet(() -> unexplained(call));
  }

  private Wait unexplained(Operation call) {
    String noFault = ", and no crash or lost message explains it";
    int[] sends =
        eventsSince(call)
            .filter(
                event ->
                    history.type(event) == EventType.SEND
                        && !isOld(event)
                        && !Event.APPLICATION.equals(history.f(event)))
            .toArray();
    // The call itself may have sent one to each process.
    if (sends.length > history.processes().size() + 1) {
      String reason =
          "a livelock: it goes on sending "
              + Phrases.message(history, sends[sends.length - 1])
              + ", but nobody is served";
      return new Wait(call.invoke(), null, History.NONE, null, WaitKind.LIVELOCK, reason + noFault);
    }
    boolean settled = history.ending().state() == Ending.State.SETTLED;
    String state = settled ? "no process has anything left to do" : "nobody is served any more";
    return new Wait(call.invoke(), null, History.NONE, null, WaitKind.UNEXPLAINED, state + noFault);
  }

  private Wait onCrash(Operation call, int crash, String reason) {
    String process = history.processName(crash);
    String clause = reason.formatted(Phrases.process(process));
    return new Wait(call.invoke(), process, crash, crashOf(process), WaitKind.CRASH, clause);
  }

  private @Nullable AppliedFault crashOf(String process) {
    return faults()
        .filter(fault -> fault.isCrashOrRestart())
        .filter(fault -> fault.targets().contains(process))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private IntStream eventsSince(Operation call) {
    return eventsFrom(call.invoke());
  }

  private IntStream eventsFrom(int first) {
    return IntStream.iterate(first, event -> event != History.NONE, graph::next);
  }

  private Stream<LockLog> lockOf(Operation call) {
    return analysis.locks().stream().filter(lock -> Objects.equals(lock.key(), call.key()));
  }

  private Stream<AppliedFault> faults() {
    return history.faults().stream().map(History.PlacedFault::fault);
  }
}
