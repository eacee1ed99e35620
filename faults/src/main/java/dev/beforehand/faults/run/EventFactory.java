package dev.beforehand.faults.run;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the effects of steps into the events of a history, the same way for every runtime. */
public final class EventFactory {
  private final List<List<String>> one;
  private final List<List<String>> allBut;
  private final long[] invokeTimes;

  public EventFactory(int nodes) {
    one = new ArrayList<>(nodes);
    allBut = new ArrayList<>(nodes);
    invokeTimes = new long[nodes];
    for (int process = 0; process < nodes; process++) {
      one.add(List.of(StepFunction.name(process)));
      List<String> others = new ArrayList<>(nodes);
      for (int other = 0; other < nodes; other++) {
        if (other != process) {
          others.add(StepFunction.name(other));
        }
      }
      allBut.add(List.copyOf(others));
    }
  }

  /** Whether the effect is an event, and not an order to the runtime. */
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
          .to(send.to() == Effect.Send.ALL ? allBut.get(process) : one.get(send.to()))
          .value(MessageLabels.content(send.message()))
          .clock(send.stamp());
    } else if (effect instanceof Effect.Invoke call) {
      invokeTimes[process] = time;
      return Event.of(name, EventType.INVOKE).f(call.f());
    } else if (effect instanceof Effect.Ok ok) {
      // A protocol says how much of a lease is left. A history counts it from the call.
      Long left = ok.leaseNanos();
      return Event.of(name, EventType.OK)
          .f(ok.f())
          .value(ok.value())
          .token(ok.token())
          .lease(left == null ? null : left + time - invokeTimes[process]);
    } else if (effect instanceof Effect.Local local) {
      return Event.of(name, EventType.LOCAL).f(local.timer()).clock(local.stamp());
    } else if (effect instanceof Effect.Fail failure) {
      return Event.of(name, EventType.FAIL).f(failure.f());
    } else if (effect instanceof Effect.Crash) {
      return Event.of(name, EventType.CRASH);
    } else if (effect instanceof Effect.Restart) {
      return Event.of(name, EventType.RESTART);
    }
    throw new IllegalArgumentException(effect + " is no event");
  }

  /** The record of a message that vanished. */
  public static AppliedFault lost(int from, int to, String id, String label, long time) {
    return onLink(FaultKind.LOSS, from, to, id, time, label + " to %s was lost");
  }

  /** The record of a message that arrived again. */
  public static AppliedFault duplicated(int from, int to, String id, String label, long time) {
    return onLink(FaultKind.DUPLICATE, from, to, id, time, label + " reached %s a second time");
  }

  /** The record of a message that arrived before the earlier one labelled {@code passed}. */
  public static AppliedFault overtook(
      int from, int to, String id, String label, String passed, long time) {
    String what = label + " overtook its earlier " + passed + " on the way to %s";
    return onLink(FaultKind.REORDER, from, to, id, time, what);
  }

  /** The record of a crash, or with the time of its return, of a restart. */
  public static AppliedFault crashed(int process, long time, @Nullable Long back) {
    String name = StepFunction.name(process);
    FaultKind kind = back == null ? FaultKind.CRASH : FaultKind.RESTART;
    String detail = name + (back == null ? " crashed" : " crashed and restarted");
    return new AppliedFault(kind.toString(), List.of(name), null, time, back, detail);
  }

  private static AppliedFault onLink(
      FaultKind kind, int from, int to, String id, long time, String what) {
    List<String> ends = List.of(StepFunction.name(from), StepFunction.name(to));
    String detail = ends.get(0) + "'s " + what.replace("%s", ends.get(1));
    return new AppliedFault(kind.toString(), ends, id, time, null, detail);
  }
}
