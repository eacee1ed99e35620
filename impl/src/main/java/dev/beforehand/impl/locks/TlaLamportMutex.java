package dev.beforehand.impl.locks;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Lamport's mutex as the specification {@code LamportMutex} of the TLA+ examples has it, state for
 * state, so that model checkers can be compared on it. It keeps its own clock, which ticks only
 * when a request arrives, and clients never stop: the parameter {@code maxClock} makes it finite.
 */
public final class TlaLamportMutex
    implements Protocol<TlaLamportMutex.State, TlaLamportMutex.Message> {

  /** Only a request has a stamp. */
  public sealed interface Message {}

  /** A request. */
  public record Req(int stamp) implements Message {}

  /** The messages that carry nothing. */
  public enum Signal implements Message {
    ACK,
    REL
  }

  /**
   * What one process knows.
   *
   * @param requests the stamp of each process's request, or 0 for none
   * @param acks a bit for each process that has acknowledged its own request, itself among them
   */
  public record State(int clock, List<Integer> requests, BigInteger acks, boolean inside) {

    private State withRequest(int process, int stamp) {
      List<Integer> changed = ImmutableLists.edited(requests, copy -> copy.set(process, stamp));
      return new State(clock, changed, acks, inside);
    }

    private State withAck(int process) {
      return new State(clock, requests, acks.setBit(process), inside);
    }
  }

  private static final String ENTER = "enter";

  private final int maxClock;

  public TlaLamportMutex(Parameters parameters) {
    maxClock = parameters.integer("maxClock", 6);
    if (maxClock < 1) {
      throw new InputException("parameter maxClock must be at least 1");
    }
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(
        1, List.copyOf(Collections.nCopies(context.nodes(), 0)), BigInteger.ZERO, false);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.broadcast(new Req(state.clock()));
    return state.withRequest(context.self(), state.clock()).withAck(context.self());
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    int from = received.from();
    State next;
    if (received.message() instanceof Req request) {
      context.send(from, Signal.ACK);
      int clock = Math.max(state.clock(), request.stamp()) + 1;
      next =
          new State(clock, state.requests(), state.acks(), state.inside())
              .withRequest(from, request.stamp());
    } else {
      next = received.message() == Signal.ACK ? state.withAck(from) : state.withRequest(from, 0);
    }
    // In the specification entry is a step of its own, which is what a timer of no length gives.
    if (mayEnter(next, context)) {
      context.setTimer(ENTER, Duration.ZERO);
    } else {
      context.cancelTimer(ENTER);
    }
    return next;
  }

  private static boolean mayEnter(State state, Context<Message> context) {
    int own = state.requests().get(context.self());
    if (state.inside() || own == 0 || state.acks().bitCount() < context.nodes()) {
      return false;
    }
    for (int peer : context.peers()) {
      int other = state.requests().get(peer);
      if (other != 0 && (other < own || (other == own && peer < context.self()))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    context.grant();
    return new State(state.clock(), state.requests(), state.acks(), true);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.broadcast(Signal.REL);
    return new State(state.clock(), state.requests(), BigInteger.ZERO, false)
        .withRequest(context.self(), 0);
  }

  @Override
  public boolean isWithinBounds(State state) {
    return state.clock() <= maxClock;
  }

  @Override
  public Traits traits() {
    return Traits.lock()
        .judgedFor("exclusion")
        .withoutClock()
        .defaultRequests(Traits.UNBOUNDED)
        .assumes("each link delivers its messages in the order sent", "reorder", "exclusion")
        .assumes("no message is lost", "loss", "exclusion")
        .assumes("each message arrives only once", "duplicate", "exclusion")
        .assumes("no process forgets its requests and clock", "restart", "exclusion");
  }
}
