package dev.beforehand.workloads.broadcast;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The causal broadcast of Birman, Schiper and Stephenson's "Lightweight Causal and Atomic Group
 * Multicast" (1991). A message carries a vector clock that counts broadcasts, and waits until all
 * that its sender had delivered has been delivered. The parameter {@code senderOnly} plants a bug:
 * a message then waits only for the earlier ones of its sender.
 */
public final class VectorBroadcast
    implements Service<VectorBroadcast.Member, VectorBroadcast.Cast> {

  /** A message, with how many of each process's its sender had delivered, this one included. */
  public record Cast(int sender, long message, List<Integer> clock) {}

  /**
   * What one process knows.
   *
   * @param clock how many messages of each process it has delivered
   * @param waiting the messages that have arrived too early
   */
  public record Member(List<Long> delivered, List<Integer> clock, List<Cast> waiting) {}

  private final boolean senderOnly;

  public VectorBroadcast(Parameters parameters) {
    senderOnly = parameters.flag("senderOnly", false);
  }

  @Override
  public Member initial(Context<Cast> context) {
    return new Member(List.of(), List.copyOf(Collections.nCopies(context.nodes(), 0)), List.of());
  }

  /** Rule 1: to broadcast, count the message in your own entry, send it and deliver it. */
  @Override
  public Member onCall(Member member, Request request, Context<Cast> context) {
    if (request.name().equals(Event.READ)) {
      context.ok(request, member.delivered());
      return member;
    }
    int self = context.self();
    Cast cast =
        new Cast(self, (Long) requireNonNull(request.argument()), raised(member.clock(), self));
    context.broadcast(cast);
    context.ok(request, null);
    return deliver(member, cast);
  }

  @Override
  public Member onMessage(Member member, Received<Cast> received, Context<Cast> context) {
    Cast cast = received.message();
    if (isDelivered(member.clock(), cast)) {
      return member;
    }
    return deliverReady(
        new Member(member.delivered(), member.clock(), plus(member.waiting(), cast)));
  }

  private Member deliverReady(Member member) {
    return member.waiting().stream()
        .filter(cast -> isReady(member.clock(), cast))
        .findFirst()
        .map(cast -> deliverReady(deliver(member, cast)))
        .orElse(member);
  }

  /**
   * Rule 2: a message waits until it is its sender's next, and no other entry is ahead of yours.
   */
  private boolean isReady(List<Integer> clock, Cast cast) {
    int sender = cast.sender();
    return cast.clock().get(sender) == clock.get(sender) + 1
        && (senderOnly
            || IntStream.range(0, clock.size())
                .allMatch(other -> other == sender || cast.clock().get(other) <= clock.get(other)));
  }

  /** Rule 3: on delivery, count the message in its sender's entry. */
  private static Member deliver(Member member, Cast cast) {
    List<Integer> clock = raised(member.clock(), cast.sender());
    return new Member(
        plus(member.delivered(), cast.message()),
        clock,
        member.waiting().stream().filter(other -> !isDelivered(clock, other)).toList());
  }

  private static boolean isDelivered(List<Integer> clock, Cast cast) {
    return cast.clock().get(cast.sender()) <= clock.get(cast.sender());
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static List<Integer> raised(List<Integer> clock, int process) {
    List<Integer> copy = new ArrayList<>(clock);
    copy.set(process, clock.get(process) + 1);
    return List.copyOf(copy);
  }

  @Override
  public Traits traits() {
    return Traits.of(Broadcasts.causal())
        .withoutClock()
        .assumes("no message is lost", "loss", "delivery")
        .assumes("a broadcast reaches all, even if its sender stops", "crash", "delivery")
        .assumes("no process forgets what it has delivered", "restart", "causal-order", "delivery");
  }

  @Override
  public String describe(Member member) {
    return "delivered %s, clock %s, waiting %s"
        .formatted(
            member.delivered(),
            member.clock(),
            member.waiting().stream().map(Cast::message).toList());
  }
}
