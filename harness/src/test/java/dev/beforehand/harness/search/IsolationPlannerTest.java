package dev.beforehand.harness.search;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The search ends faults at chosen steps, so old messages arrive within a very short hold. */
class IsolationPlannerTest {
  enum Message {
    ASK,
    OFFER,
    ACCEPT,
    CONFIRM,
    RELEASE
  }

  /** The server's reservation and holder, or -1 for none, and whether the client waits. */
  record State(int reserved, int holder, boolean waiting) {}

  /**
   * P0 reserves the lock for a client for a minute, and confirms it if the client accepts. The bug:
   * an acceptance counts even if another client holds the lock by then.
   */
  record ReservingServer(boolean bug) implements Protocol<State, Message> {
    @Override
    public Traits traits() {
      return Traits.lock().withoutClock().judgedFor("exclusion");
    }

    @Override
    public State initial(Context<Message> context) {
      return new State(-1, -1, false);
    }

    @Override
    public State onRequest(State state, Context<Message> context) {
      context.send(0, Message.ASK);
      context.setTimer("retry", Duration.ofSeconds(45));
      return new State(state.reserved, state.holder, true);
    }

    @Override
    public State onTimer(State state, String timer, Context<Message> context) {
      return timer.equals("retry")
          ? onRequest(state, context)
          : new State(-1, state.holder, state.waiting);
    }

    @Override
    public State onRelease(State state, Context<Message> context) {
      context.send(0, Message.RELEASE);
      return state;
    }

    @Override
    public State onMessage(State state, Received<Message> received, Context<Message> context) {
      int from = received.from();
      switch (received.message()) {
        case ASK -> {
          if (state.reserved < 0 && state.holder < 0) {
            context.send(from, Message.OFFER);
            context.setTimer("reservation", Duration.ofMinutes(1));
            return new State(from, -1, state.waiting);
          }
        }
        case OFFER -> context.send(0, Message.ACCEPT);
        case ACCEPT -> {
          if (state.reserved == from || (bug && state.holder >= 0)) {
            context.send(from, Message.CONFIRM);
            context.cancelTimer("reservation");
            return new State(-1, from, state.waiting);
          }
        }
        case CONFIRM -> {
          if (state.waiting) {
            context.cancelTimer("retry");
            context.grant(0, Duration.ofMillis(5));
            return new State(state.reserved, state.holder, false);
          }
          context.send(0, Message.RELEASE);
        }
        case RELEASE -> {
          return new State(state.reserved, -1, state.waiting);
        }
      }
      return state;
    }
  }

  private static Experiment test(boolean bug, String fault) {
    return Beforehand.test(new ReservingServer(bug)).faults(fault).reportTo(null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"delay", "partition", "pause"})
  void anOldAcceptanceArrivesDuringTheNextHold(String fault) {
    test(true, fault).assertViolates("exclusion");
    test(false, fault).runs(300).assertHolds();
  }
}
