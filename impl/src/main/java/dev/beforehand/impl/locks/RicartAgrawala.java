package dev.beforehand.impl.locks;

import dev.beforehand.histories.Timestamp;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The mutex of Ricart and Agrawala (1981). A process replies to a request only once it has no
 * earlier claim of its own, so one message does the work of Lamport's ACK and RELEASE.
 */
public final class RicartAgrawala
    implements Protocol<RicartAgrawala.State, RicartAgrawala.Message> {

  /** A reply names the request that it answers, so a late copy counts for no later one. */
  public sealed interface Message {}

  /** The sender's request of this number. */
  public record Request(int number) implements Message {}

  /** Permission to enter, for the receiver's request of this number. */
  public record Reply(int number) implements Message {}

  /** A request that gets its reply at the next release. */
  public record Deferred(int process, int number) {}

  /**
   * What one process knows.
   *
   * @param number that of its latest request
   * @param claim that request, until it releases
   * @param awaited the processes that have not replied to it
   */
  public record State(
      int number, @Nullable Timestamp claim, List<Integer> awaited, List<Deferred> deferred) {}

  private static final Comparator<Deferred> BY_PROCESS =
      Comparator.comparingInt(Deferred::process).thenComparingInt(Deferred::number);

  @Override
  public State initial(Context<Message> context) {
    return new State(0, null, List.of(), List.of());
  }

  /** To request, broadcast a stamped REQUEST. */
  @Override
  public State onRequest(State state, Context<Message> context) {
    int number = state.number() + 1;
    Timestamp claim = new Timestamp(context.broadcast(new Request(number)), context.self());
    return new State(number, claim, context.peers(), List.of());
  }

  /** To release, send the replies that you deferred. */
  @Override
  public State onRelease(State state, Context<Message> context) {
    state.deferred().forEach(one -> context.send(one.process(), new Reply(one.number())));
    return new State(state.number(), null, List.of(), List.of());
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    return received.message() instanceof Request request
        ? replyOrDefer(state, request, received.timestamp(), context)
        : enterIfLast(state, (Reply) received.message(), received.from(), context);
  }

  /** On a REQUEST, reply, unless you hold the lock or your own request is the earlier one. */
  private static State replyOrDefer(
      State state, Request request, Timestamp theirs, Context<Message> context) {
    Timestamp own = state.claim();
    if (own == null || (!state.awaited().isEmpty() && theirs.compareTo(own) < 0)) {
      context.send(theirs.process(), new Reply(request.number()));
      return state;
    }
    Deferred later = new Deferred(theirs.process(), request.number());
    return new State(
        state.number(),
        own,
        state.awaited(),
        ImmutableLists.insert(state.deferred(), later, BY_PROCESS));
  }

  /** You hold the lock once every other process has replied to your request. */
  private static State enterIfLast(State state, Reply reply, int from, Context<Message> context) {
    if (reply.number() != state.number() || !state.awaited().contains(from)) {
      return state;
    }
    List<Integer> awaited = ImmutableLists.without(state.awaited(), process -> process == from);
    if (awaited.isEmpty()) {
      context.grant();
    }
    return new State(state.number(), state.claim(), awaited, state.deferred());
  }

  @Override
  public Traits traits() {
    String[] all = {"clock-condition", "exclusion", "order", "progress"};
    return Traits.lock()
        .judgedFor(all)
        .assumes("no message is lost", "loss", "progress")
        .assumes("no process ever stops", "crash", "progress")
        .assumes(
            "no process forgets its clock and the replies that it gave or owes", "restart", all);
  }

  @Override
  public String describe(State state) {
    if (state.claim() == null) {
      return "idle";
    }
    return "claims %s, awaits %s, defers %s"
        .formatted(
            state.claim(),
            ImmutableLists.names(state.awaited()),
            ImmutableLists.names(state.deferred().stream().map(Deferred::process).toList()));
  }
}
