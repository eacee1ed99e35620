package dev.beforehand.impl.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A lease that a majority grants, with a fencing token. Every process is a client, which this class
 * plays, and a {@link LeaseVoter}.
 *
 * <p>It outlives lost messages and the crash of any minority. The price is that exclusion rests on
 * time: a holder that is paused past its lease still believes that it holds. The tokens stay in
 * order whatever happens, since any two majorities share a voter and a voter never goes back.
 *
 * <p>Parameters: {@code lease}, how long a vote lasts; {@code retry}, how often a waiting client
 * asks again; {@code maxToken}, the token past which the model checker stops.
 */
public final class MajorityLease implements Protocol<MajorityLease.State, MajorityLease.Message> {

  /** Each message names a token, and each token belongs to one request of one process. */
  public sealed interface Message {}

  /**
   * Asks for a vote, or for its renewal.
   *
   * @param lengthNanos how long the vote shall last
   * @param untilNanos the earliest that it can then run out, on the client's clock
   */
  public record Ask(long token, long lengthNanos, long untilNanos) implements Message {}

  /** The voter votes for nobody else until this ask has run out or is given up. */
  public record Vote(Ask ask) implements Message {}

  /** The voter has gone past the token, and knows of tokens up to {@code highest}. */
  public record Refuse(long token, long highest) implements Message {}

  /** The client is done with the token. */
  public record Release(long token) implements Message {}

  /**
   * A request that is not yet granted.
   *
   * @param votes until when each voter's vote lasts
   */
  public record Bid(long lengthNanos, Map<Integer, Long> votes) {}

  /**
   * What one process knows. All but the bid is durable.
   *
   * @param token the latest that it asked with
   */
  public record State(long token, @Nullable Bid bid, LeaseVoter voter) {}

  private static final String RETRY = "retry";

  private final Duration lease;
  private final Duration retry;
  private final int maxToken;

  public MajorityLease() {
    this(Parameters.defaults());
  }

  public MajorityLease(Parameters parameters) {
    lease = parameters.duration("lease", Duration.ofMillis(400));
    retry = parameters.duration("retry", Duration.ofMillis(100));
    maxToken = parameters.integer("maxToken", 12);
    if (lease.isZero() || retry.isZero()) {
      throw new InputException("the parameters lease and retry must be longer than 0");
    }
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, null, new LeaseVoter(0, List.of()));
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    return bidAbove(0, lease.toNanos(), state, context);
  }

  /** Asks with a new token of this process's own, above all that it knows of. */
  private State bidAbove(long heardOf, long lengthNanos, State state, Context<Message> context) {
    long highest = Math.max(heardOf, Math.max(state.token(), state.voter().highest()));
    long token = highest + 1 + Math.floorMod(context.self() - highest - 1, context.nodes());
    return ask(new State(token, new Bid(lengthNanos, Map.of()), state.voter()), context);
  }

  /** A retry keeps its token, so the answers to earlier asks count however late they are. */
  private State ask(State state, Context<Message> context) {
    long length = requireNonNull(state.bid()).lengthNanos();
    sendToAll(new Ask(state.token(), length, context.now() + length), context);
    context.setTimer(RETRY, retry);
    return state;
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    sendToAll(new Release(state.token()), context);
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    Bid bid = state.bid();
    if (message instanceof Ask ask) {
      return withVoter(state, state.voter().onAsk(ask, context));
    }
    if (message instanceof Release release) {
      return withVoter(state, state.voter().onRelease(release.token(), context));
    }
    if (bid != null && message instanceof Vote vote && vote.ask().token() == state.token()) {
      return enterIfMajority(state, countVote(bid, received.from(), vote.ask(), context), context);
    }
    if (bid != null && message instanceof Refuse no && no.token() == state.token()) {
      return bidAbove(no.highest(), bid.lengthNanos(), state, context);
    }
    return state;
  }

  /**
   * Only votes with a quarter of a lease left count. One that comes with less shows that the lease
   * is too short for this network, so the next ask is for twice as long.
   */
  private Bid countVote(Bid bid, int voter, Ask ask, Context<Message> context) {
    long needed = context.now() + lease.toNanos() / 4;
    Map<Integer, Long> votes = new HashMap<>(bid.votes());
    votes.merge(voter, ask.untilNanos(), Math::max);
    votes.values().removeIf(until -> until < needed);
    long length = ask.untilNanos() < needed ? 2 * ask.lengthNanos() : 0;
    return new Bid(Math.max(bid.lengthNanos(), length), Map.copyOf(votes));
  }

  /** You hold the lock once a majority votes for you, until the first of those votes runs out. */
  private static State enterIfMajority(State state, Bid bid, Context<Message> context) {
    if (bid.votes().size() <= context.nodes() / 2) {
      return new State(state.token(), bid, state.voter());
    }
    long until = Collections.min(bid.votes().values());
    context.cancelTimer(RETRY);
    context.grant(state.token(), Duration.ofNanos(until - context.now()));
    return new State(state.token(), null, state.voter());
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return timer.equals(RETRY)
        ? ask(state, context)
        : withVoter(state, state.voter().onExpiry(context));
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    return new State(before.token(), null, before.voter().onRestart(context));
  }

  private static State withVoter(State state, LeaseVoter voter) {
    return new State(state.token(), state.bid(), voter);
  }

  private static void sendToAll(Message message, Context<Message> context) {
    context.broadcast(message);
    context.send(context.self(), message);
  }

  @Override
  public Traits traits() {
    return Traits.lock()
        .judgedFor("exclusion", "fencing", "progress")
        .timed()
        .withoutClock()
        .assumes("a majority of the processes stays up", Traits.NO_MAJORITY, "progress")
        .assumes("a holder releases before its lease runs out", "pause", "exclusion")
        .assumes("no client's clock falls behind, and no voter's runs fast", "skew", "exclusion");
  }

  /** Clients can outbid each other for as long as their messages are timed to that end. */
  @Override
  public boolean isWithinBounds(State state) {
    return state.token() <= maxToken;
  }

  @Override
  public String describe(State state) {
    Bid bid = state.bid();
    String client =
        bid == null
            ? ""
            : "bids %d with votes %s; "
                .formatted(
                    state.token(), ImmutableLists.names(new TreeSet<>(bid.votes().keySet())));
    return client + state.voter().describe();
  }
}
