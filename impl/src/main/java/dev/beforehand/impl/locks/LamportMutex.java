package dev.beforehand.impl.locks;

import dev.beforehand.histories.Timestamp;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The mutex of Lamport's "Time, Clocks, and the Ordering of Events in a Distributed System" (1978).
 * P0 holds the lock at the start, unless the parameter {@code startFree} is true.
 */
public final class LamportMutex implements Protocol<LamportMutex.State, LamportMutex.Message> {

  /** The messages carry nothing but the stamp that every message has. */
  public enum Message {
    REQUEST,
    ACK,
    RELEASE
  }

  /**
   * What one process knows.
   *
   * @param queue the requests that it knows of, in the total order
   * @param pending its own request, until that is granted
   * @param awaited the processes that have sent nothing stamped later than that request
   */
  public record State(List<Timestamp> queue, @Nullable Timestamp pending, List<Integer> awaited) {}

  private static final State EMPTY = new State(List.of(), null, List.of());

  private final boolean startFree;

  public LamportMutex() {
    this(Parameters.defaults());
  }

  public LamportMutex(Parameters parameters) {
    startFree = parameters.flag("startFree", false);
  }

  @Override
  public State initial(Context<Message> context) {
    return startFree ? EMPTY : enqueue(EMPTY, new Timestamp(context.stamp(), 0));
  }

  /** Rule 1: to request, broadcast a stamped REQUEST and queue it. */
  @Override
  public State onRequest(State state, Context<Message> context) {
    Timestamp request = new Timestamp(context.broadcast(Message.REQUEST), context.self());
    return enterIfFirst(
        enqueue(new State(state.queue(), request, context.peers()), request), context);
  }

  /** Rule 2: on a REQUEST, queue it and send a stamped ACK. */
  private static State acknowledge(State state, Timestamp request, Context<Message> context) {
    context.send(request.process(), Message.ACK);
    return enqueue(state, request);
  }

  /** Rule 3: to release, drop your request and broadcast a stamped RELEASE. */
  @Override
  public State onRelease(State state, Context<Message> context) {
    context.broadcast(Message.RELEASE);
    return dropRequestsOf(state, context.self());
  }

  /** Rule 4: on a RELEASE, drop any request of its sender. */
  private static State dropRequestsOf(State state, int process) {
    List<Timestamp> queue = ImmutableLists.without(state.queue(), any -> any.process() == process);
    return new State(queue, state.pending(), state.awaited());
  }

  /**
   * Rule 5: you hold the lock once your request is first in your queue, and you have had a message
   * stamped later than it from every other process.
   */
  private static State enterIfFirst(State state, Context<Message> context) {
    Timestamp request = state.pending();
    if (request == null || !state.awaited().isEmpty() || !state.queue().get(0).equals(request)) {
      return state;
    }
    context.grant();
    return new State(state.queue(), null, List.of());
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    State next =
        switch (received.message()) {
          case REQUEST -> acknowledge(state, received.timestamp(), context);
          case RELEASE -> dropRequestsOf(state, received.from());
          case ACK -> state;
        };
    return enterIfFirst(noteIfLater(next, received), context);
  }

  /** Nothing is durable, not even the knowledge that P0 held the lock at the start. */
  @Override
  public State onRestart(State before, Context<Message> context) {
    return EMPTY;
  }

  private static State noteIfLater(State state, Received<Message> received) {
    Timestamp request = state.pending();
    if (request == null || received.stamp().compareTo(request.stamp()) <= 0) {
      return state;
    }
    List<Integer> awaited = ImmutableLists.without(state.awaited(), any -> any == received.from());
    return new State(state.queue(), request, awaited);
  }

  private static State enqueue(State state, Timestamp request) {
    List<Timestamp> queue = ImmutableLists.insert(state.queue(), request, Timestamp::compareTo);
    return new State(queue, state.pending(), state.awaited());
  }

  @Override
  public Traits traits() {
    String[] all = {"exclusion", "order", "progress"};
    String[] clockToo = {"clock-condition", "exclusion", "order", "progress"};
    Traits traits =
        Traits.lock()
            .judgedFor(clockToo)
            .assumes("each link delivers its messages in the order sent", "reorder", all)
            .assumes("no message is lost", "loss", all)
            .assumes("each message arrives only once", "duplicate", all)
            .assumes("no process ever stops", "crash", "progress")
            .assumes("no process forgets its queue and clock", "restart", clockToo);
    return startFree ? traits : traits.heldAtStartBy(0);
  }

  @Override
  public String describe(State state) {
    String awaited =
        state.awaited().stream().map(StepFunction::name).collect(Collectors.joining(", "));
    return "queue " + state.queue() + (awaited.isEmpty() ? "" : ", awaits " + awaited);
  }
}
