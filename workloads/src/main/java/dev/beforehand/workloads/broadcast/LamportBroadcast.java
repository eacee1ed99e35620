package dev.beforehand.workloads.broadcast;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Broadcast in the total order of Lamport's "Time, Clocks, and the Ordering of Events in a
 * Distributed System" (1978): by stamp, with ties broken by process. The parameter {@code quorum}
 * plants a bug: a message then waits only for a majority.
 */
public final class LamportBroadcast
    implements Service<LamportBroadcast.Member, LamportBroadcast.Notice> {

  /** What a process sends. Either kind promises that its later messages have later stamps. */
  public sealed interface Notice {}

  /** A client's message, for every process to deliver. */
  public record Data(long message) implements Notice {}

  /** A message has arrived. */
  public enum Ack implements Notice {
    ACK
  }

  /** A message with its place in the total order. */
  public record Queued(Timestamp timestamp, long message) {}

  /**
   * What one process knows.
   *
   * @param queue the messages that it has not yet delivered, in the total order
   * @param latest the stamp of the latest notice from each other process
   */
  public record Member(List<Long> delivered, List<Queued> queue, List<Stamp> latest) {}

  private final boolean quorum;

  public LamportBroadcast(Parameters parameters) {
    quorum = parameters.flag("quorum", false);
  }

  @Override
  public Member initial(Context<Notice> context) {
    return new Member(
        List.of(), List.of(), List.copyOf(Collections.nCopies(context.nodes(), context.stamp())));
  }

  /** Rule 1: to broadcast, send the message with its stamp and queue it. */
  @Override
  public Member onCall(Member member, Request request, Context<Notice> context) {
    if (request.name().equals(Event.READ)) {
      context.ok(request, member.delivered());
      return member;
    }
    long message = (Long) requireNonNull(request.argument());
    Timestamp sent = new Timestamp(context.broadcast(new Data(message)), context.self());
    context.ok(request, null);
    return deliverStable(enqueue(member, new Queued(sent, message)), context);
  }

  /** Rule 2: on a message, queue it and send everyone a stamped ACK. */
  @Override
  public Member onMessage(Member member, Received<Notice> received, Context<Notice> context) {
    List<Stamp> latest = new ArrayList<>(member.latest());
    latest.set(
        received.from(), Collections.max(List.of(latest.get(received.from()), received.stamp())));
    Member next = new Member(member.delivered(), member.queue(), List.copyOf(latest));
    if (received.message() instanceof Data data) {
      context.broadcast(Ack.ACK);
      next = enqueue(next, new Queued(received.timestamp(), data.message()));
    }
    return deliverStable(next, context);
  }

  /**
   * Rule 3: deliver the first message of your queue once every other process has sent a notice that
   * is no earlier. As links keep their order, no earlier message can then arrive.
   */
  private Member deliverStable(Member member, Context<Notice> context) {
    int needed = quorum ? context.nodes() / 2 : context.nodes() - 1;
    List<Long> stable =
        member.queue().stream()
            .takeWhile(queued -> peersPast(member, queued.timestamp(), context) >= needed)
            .map(Queued::message)
            .toList();
    return new Member(
        Stream.concat(member.delivered().stream(), stable.stream()).toList(),
        member.queue().stream().skip(stable.size()).toList(),
        member.latest());
  }

  private static long peersPast(Member member, Timestamp timestamp, Context<Notice> context) {
    return context.peers().stream()
        .filter(peer -> new Timestamp(member.latest().get(peer), peer).compareTo(timestamp) >= 0)
        .count();
  }

  private static Member enqueue(Member member, Queued queued) {
    return new Member(
        member.delivered(),
        Stream.concat(member.queue().stream(), Stream.of(queued))
            .sorted(Comparator.comparing(Queued::timestamp))
            .toList(),
        member.latest());
  }

  @Override
  public Traits traits() {
    return Traits.of(Broadcasts.totalOrder())
        .assumes("each link delivers its messages in the order sent", "reorder", "total-order")
        .assumes("no message is lost", "loss", "delivery")
        .assumes("each message arrives only once", "duplicate", "total-order")
        .assumes("no process ever stops", "crash", "delivery")
        .assumes("no process forgets its messages and clock", "restart", "total-order", "delivery");
  }

  @Override
  public String describe(Member member) {
    return "delivered %s, queue %s"
        .formatted(
            member.delivered(),
            member.queue().stream().map(any -> any.message() + " " + any.timestamp()).toList());
  }
}
