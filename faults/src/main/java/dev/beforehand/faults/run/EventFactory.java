package dev.beforehand.faults.run;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.LockMode;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the effects of steps into the events of a history, the same way for every runtime. */
public final class EventFactory {
  private static final List<List<String>> ONE =
      IntStream.range(0, StepFunction.MAX_NODES)
          .mapToObj(process -> List.of(StepFunction.name(process)))
          .toList();

  // The receivers of each process's broadcasts, by the number of processes.
  private static final Map<Integer, List<List<String>>> ALL_BUT = new ConcurrentHashMap<>();

  private final List<List<String>> allBut;
  private final long[] invokeTimes;
  private final @Nullable String[] states;
  private final Map<Integer, List<String>> logs = new HashMap<>();

  public EventFactory(int nodes) {
    allBut =
        ALL_BUT.computeIfAbsent(
            nodes, any -> IntStream.range(0, nodes).mapToObj(self -> others(self, nodes)).toList());
    invokeTimes = new long[nodes];
    states = new String[nodes];
  }

  private static List<String> others(int self, int nodes) {
    return List.copyOf(
        IntStream.range(0, nodes)
            .filter(other -> other != self)
            .mapToObj(StepFunction::name)
            .toList());
  }

  /** Whether the effect is an event, and not an instruction to the runtime. */
  public static boolean isEvent(Effect effect) {
    return !(effect instanceof Effect.SetTimer || effect instanceof Effect.CancelTimer);
  }

  /** The event of an effect, to which the runtime adds the time and any message id. */
  public Event.Builder event(int process, Effect effect, long time) {
    String name = StepFunction.name(process);
    if (effect instanceof Effect.Receive receipt) {
      return Event.of(name, EventType.RECEIVE)
          .f(MessageLabels.label(receipt.message()))
          .clock(receipt.stamp());
    } else if (effect instanceof Effect.Send send) {
      return Event.of(name, EventType.SEND)
          .f(MessageLabels.label(send.message()))
          .to(send.to() == Effect.Send.ALL ? allBut.get(process) : ONE.get(send.to()))
          .value(MessageLabels.content(send.message()))
          .clock(send.stamp());
    } else if (effect instanceof Effect.Invoke call) {
      invokeTimes[process] = time;
      Event.Builder event = Event.of(name, EventType.INVOKE).f(call.f()).key(call.key());
      if (call.isFinal()) {
        event.extra(Event.FINAL, true);
      }
      return call.argument() instanceof LockMode mode
          ? event.mode(mode)
          : event.value(call.argument());
    } else if (effect instanceof Effect.Ok ok) {
      // A protocol says how much of a lease is left. A history counts it from the call.
      Long left = ok.leaseNanos();
      return Event.of(name, EventType.OK)
          .f(ok.f())
          .key(ok.key())
          .value(ok.value())
          .token(ok.token())
          .lease(left == null ? null : left + time - invokeTimes[process]);
    } else if (effect instanceof Effect.Local local) {
      return Event.of(name, EventType.LOCAL).f(local.timer()).clock(local.stamp());
    } else if (effect instanceof Effect.Fail failure) {
      return Event.of(name, EventType.FAIL).f(failure.f()).key(failure.key());
    } else if (effect instanceof Effect.Info info) {
      return Event.of(name, EventType.INFO).f(info.f()).key(info.key());
    } else if (effect instanceof Effect.Crash) {
      return Event.of(name, EventType.CRASH);
    } else if (effect instanceof Effect.Restart) {
      return Event.of(name, EventType.RESTART);
    }
    throw new IllegalArgumentException(effect + " is no event");
  }

  /** Adds the process's state, if there is one, to a step's last event, unless it is unchanged. */
  public void addState(Event.Builder event, int process, @Nullable String state) {
    if (state != null && !state.isEmpty() && !state.equals(states[process])) {
      states[process] = state;
      event.extra(Event.STATE, state);
    }
  }

  /** Keeps what a node has logged for its next event. Returns whether there is anything. */
  public boolean keepLog(int process, List<String> lines) {
    return !lines.isEmpty()
        && logs.computeIfAbsent(process, any -> new ArrayList<>()).addAll(lines);
  }

  /** Adds the lines that were kept for the process. */
  public void addLog(Event.Builder event, int process) {
    if (!logs.isEmpty() && logs.containsKey(process)) {
      event.extra(Event.LOGGED, logs.remove(process));
    }
  }

  /** The record of a crash, or with the time of its return, of a restart. */
  public static AppliedFault crashed(int process, long time, @Nullable Long back) {
    return crashed(process, time, back, null, List.of());
  }

  /**
   * Likewise, for a crash that may lose something.
   *
   * @param undone the first output of a step that the crash cut off, such as "sent ACK to P1"
   * @param lost the messages of the process that were on their way, each as "ACK to P1"
   */
  public static AppliedFault crashed(
      int process, long time, @Nullable Long back, @Nullable String undone, List<String> lost) {
    String name = StepFunction.name(process);
    FaultKind kind = back == null ? FaultKind.CRASH : FaultKind.RESTART;
    String detail =
        name
            + " crashed"
            + (undone == null
                ? ""
                : " within a step, before it " + undone + (back == null ? "" : ","))
            + (back == null ? "" : " and restarted");
    if (!lost.isEmpty()) {
      detail +=
          ", and its "
              + (lost.size() > 3 ? "last " + lost.size() + " messages" : String.join(" and ", lost))
              + " never arrived";
    }
    return new AppliedFault(kind.toString(), List.of(name), null, time, back, detail);
  }
}
