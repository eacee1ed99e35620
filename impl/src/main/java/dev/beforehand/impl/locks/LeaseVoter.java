package dev.beforehand.impl.locks;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.locks.MajorityLease.Ask;
import dev.beforehand.impl.locks.MajorityLease.Message;
import dev.beforehand.impl.locks.MajorityLease.Refuse;
import dev.beforehand.impl.locks.MajorityLease.Vote;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * The voting half of a {@link MajorityLease} process. It votes for one token at a time, in rising
 * order. An ask waits only for lower tokens, so split votes cannot deadlock.
 *
 * @param promised the token of its latest vote; it refuses all lower ones
 * @param queue at most one ask for each client, by token; the first has the vote
 */
public record LeaseVoter(long promised, List<Ask> queue) {
  private static final String EXPIRY = "expiry";

  /** A client's later ask takes the place of its earlier one, and renews any vote. */
  LeaseVoter onAsk(Ask ask, Context<Message> context) {
    int client = owner(ask.token(), context);
    if (ask.token() < promised) {
      context.send(client, new Refuse(ask.token(), highest()));
      return this;
    }
    Predicate<Ask> sameClient = other -> owner(other.token(), context) == client;
    if (queue.stream().filter(sameClient).anyMatch(other -> outdates(other, ask))) {
      return this;
    }
    List<Ask> asks =
        ImmutableLists.insert(
            ImmutableLists.without(queue, sameClient), ask, Comparator.comparingLong(Ask::token));
    return ask.token() == promised ? voteForFirst(asks, context) : withQueue(asks, context);
  }

  /** An ask that was overtaken must not cut short the longer vote that followed it. */
  private static boolean outdates(Ask one, Ask other) {
    return one.token() == other.token()
        ? one.lengthNanos() > other.lengthNanos()
        : one.token() > other.token();
  }

  LeaseVoter onRelease(long token, Context<Message> context) {
    return withQueue(ImmutableLists.without(queue, ask -> ask.token() == token), context);
  }

  LeaseVoter onExpiry(Context<Message> context) {
    return onRelease(promised, context);
  }

  /** It cannot know how long it was down, so its vote lasts a whole lease from now. */
  LeaseVoter onRestart(Context<Message> context) {
    return queue.isEmpty() ? this : voteForFirst(queue, context);
  }

  /** Goes on with these asks, and votes anew if the one that had its vote is gone. */
  private LeaseVoter withQueue(List<Ask> asks, Context<Message> context) {
    if (asks.isEmpty()) {
      context.cancelTimer(EXPIRY);
    } else if (asks.get(0).token() != promised) {
      return voteForFirst(asks, context);
    }
    return new LeaseVoter(promised, asks);
  }

  private static LeaseVoter voteForFirst(List<Ask> asks, Context<Message> context) {
    Ask first = asks.get(0);
    context.setTimer(EXPIRY, Duration.ofNanos(first.lengthNanos()));
    context.send(owner(first.token(), context), new Vote(first));
    return new LeaseVoter(first.token(), asks);
  }

  private static int owner(long token, Context<Message> context) {
    return Math.floorMod(token, context.nodes());
  }

  long highest() {
    return queue.isEmpty() ? promised : queue.get(queue.size() - 1).token();
  }

  String describe() {
    return "promised " + promised + ", queue " + queue.stream().map(Ask::token).toList();
  }
}
