package dev.beforehand.faults.exec;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.histories.AppliedFault;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * The network between the nodes, and to the services. It delivers each message after the latency
 * and each link's in order, but for what the fault plan does to them. As in Maelstrom, a partition
 * drops what is sent across it.
 */
final class MessageRouter {
  /**
   * A message on its way from one node to another.
   *
   * @param id the id of its send in the history
   * @param line what the receiver is to read
   */
  record Packet(int from, int to, String id, String type, String line) {}

  private record QueuedPacket(Packet packet, long number, long due) {}

  private static final class Link {
    final Deque<QueuedPacket> queue = new ArrayDeque<>();
    long sent;
    long latestDelivered;
  }

  private final RunTimer timer;
  private final SplittableRandom random;
  private final Consumer<Packet> receiver;
  private final Consumer<AppliedFault> record;
  private final Map<List<Integer>, Link> links = new HashMap<>();
  private final long latency;
  private ActiveFaults faults;
  private List<Fault> partitions = List.of();
  private final Set<Fault> crossed = new HashSet<>();
  private boolean sentUnderPlan;
  private long messages;
  private long heldBytes;
  private int heldPackets;

  MessageRouter(
      RunTimer timer,
      SplittableRandom random,
      long latency,
      Consumer<Packet> receiver,
      Consumer<AppliedFault> record) {
    this.timer = timer;
    this.random = random;
    this.latency = latency;
    this.receiver = receiver;
    this.record = record;
    this.faults = new ActiveFaults(List.of(), random, any -> {});
  }

  /** Follows this plan from now on. Its times are those of the run. */
  void follow(List<Fault> plan) {
    sentUnderPlan = false;
    partitions = plan.stream().filter(fault -> fault.kind() == FaultKind.PARTITION).toList();
    faults =
        new ActiveFaults(
            plan.stream().filter(fault -> fault.kind() != FaultKind.PARTITION).toList(),
            random,
            fault -> {
              if (Fault.affectsLinks(fault.kind())) {
                record.accept(fault.applied(fault.startNanos(), fault.endNanos(), ExecNode::name));
              }
            });
  }

  void send(Packet packet) {
    long now = timer.now();
    messages++;
    sentUnderPlan |= packet.from() != packet.to();
    List<Fault> cuts =
        partitions.stream()
            .filter(cut -> cut.isActiveAt(now) && cut.covers(packet.from(), packet.to()))
            .toList();
    if (!cuts.isEmpty()) {
      cuts.stream().filter(crossed::add).forEach(this::recordPartition);
      return;
    }
    if (lag(FaultKind.LOSS, packet) >= 0) {
      record(FaultKind.LOSS, packet, "was lost");
      return;
    }
    Link link = links.computeIfAbsent(List.of(packet.from(), packet.to()), any -> new Link());
    long number = ++link.sent;
    long due =
        now
            + (packet.from() == packet.to() ? 0 : latency)
            + faults.delay(packet.from(), packet.to(), now);
    long lag = lag(FaultKind.REORDER, packet);
    hold(packet, 1);
    if (lag >= 0) {
      whenOpen(packet, due + lag, () -> deliver(link, packet, number));
    } else {
      link.queue.add(new QueuedPacket(packet, number, due));
      if (link.queue.size() == 1) {
        deliverQueued(link);
      }
    }
  }

  /**
   * Ends the run. A partition counts once it has dropped a message. It also counts if the nodes
   * have had nothing to say to each other at all, since no other partition could then test them
   * more.
   */
  void end() {
    if (!sentUnderPlan) {
      partitions.stream()
          .filter(cut -> cut.startNanos() < timer.now())
          .forEach(this::recordPartition);
    }
  }

  private void recordPartition(Fault cut) {
    AppliedFault loss = cut.dropping().applied(cut.startNanos(), cut.endNanos(), ExecNode::name);
    record.accept(
        new AppliedFault(
            cut.kind().toString(),
            loss.targets(),
            null,
            cut.startNanos(),
            cut.endNanos(),
            loss.detail() + ", in a partition"));
  }

  /**
   * Carries a message from a node to the services or back. They count as one more process. Of the
   * faults, only a delay reaches them.
   */
  void carry(int from, int to, Runnable arrival) {
    long now = timer.now();
    long due = now + latency + faults.delay(from, to, now);
    messages++;
    if (due > now) {
      timer.at(due, arrival);
    } else {
      arrival.run();
    }
  }

  /** How many messages were sent. */
  long messages() {
    return messages;
  }

  /** The size of the messages that faults are holding back. */
  long heldBytes() {
    return heldBytes;
  }

  int heldPackets() {
    return heldPackets;
  }

  private void deliverQueued(Link link) {
    while (!link.queue.isEmpty()) {
      QueuedPacket first = link.queue.element();
      long now = timer.now();
      long due = Math.max(first.due(), blockedUntil(first.packet(), now));
      if (due > now) {
        timer.at(due, () -> deliverQueued(link));
        return;
      }
      link.queue.remove();
      deliver(link, first.packet(), first.number());
    }
  }

  /** Does something at this time, or as soon after it as the packet's link is open. */
  private void whenOpen(Packet packet, long time, Runnable task) {
    timer.at(
        time,
        () -> {
          long now = timer.now();
          long open = blockedUntil(packet, now);
          if (open > now) {
            whenOpen(packet, open, task);
          } else {
            task.run();
          }
        });
  }

  private void deliver(Link link, Packet packet, long number) {
    if (number < link.latestDelivered) {
      record(FaultKind.REORDER, packet, "fell behind a later message");
    }
    link.latestDelivered = Math.max(link.latestDelivered, number);
    handOver(packet);
    long lag = lag(FaultKind.DUPLICATE, packet);
    if (lag >= 0) {
      hold(packet, 1);
      whenOpen(
          packet,
          timer.now() + lag,
          () -> {
            record(FaultKind.DUPLICATE, packet, "arrived a second time");
            handOver(packet);
          });
    }
  }

  private void handOver(Packet packet) {
    hold(packet, -1);
    receiver.accept(packet);
  }

  private void hold(Packet packet, int change) {
    heldPackets += change;
    heldBytes += (long) change * packet.line().length();
  }

  private long blockedUntil(Packet packet, long now) {
    return faults.blockedUntil(packet.from(), packet.to(), now);
  }

  private long lag(FaultKind kind, Packet packet) {
    return faults.lag(kind, packet.from(), packet.to(), timer.now());
  }

  private void record(FaultKind kind, Packet packet, String fate) {
    String from = ExecNode.name(packet.from());
    String to = ExecNode.name(packet.to());
    String detail = from + "'s " + packet.type() + " to " + to + " " + fate;
    record.accept(
        new AppliedFault(
            kind.toString(), List.of(from, to), packet.id(), timer.now(), null, detail));
  }
}
