package dev.beforehand.faults.net.node;

import dev.beforehand.faults.net.wire.FramedSocket;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.impl.step.Effect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A process's links to and from the current incarnation of each other process, with the count of
 * messages on each.
 */
final class PeerLinks {
  private record LinkEnds(LinkSender sender, LinkReceiver receiver, String name) {}

  private final NodeServer node;
  private final int self;
  private final int incarnation;
  private final Consumer<MessageEnvelope> onArrival;
  private final @Nullable LinkEnds[] ends;
  private final long[] sent;
  private final long[] arrived;

  PeerLinks(NodeServer node, NodeCommand.StartProcess begin, Consumer<MessageEnvelope> onArrival) {
    int nodes = begin.scenario().nodes();
    this.node = node;
    this.self = begin.self();
    this.incarnation = begin.incarnation();
    this.onArrival = onArrival;
    this.ends = new LinkEnds[nodes];
    this.sent = new long[nodes];
    this.arrived = new long[nodes];
  }

  void add(NodeCommand.Peer peer) {
    String name = FramedSocket.linkName(peer.incarnation(), incarnation);
    LinkReceiver receiver =
        new LinkReceiver(
            frame -> {
              MessageEnvelope envelope = node.codec.decode(MessageEnvelope.class, frame);
              node.loop.soon(() -> arriveOn(name, envelope));
            });
    String back = FramedSocket.linkName(incarnation, peer.incarnation());
    ends[peer.process()] =
        new LinkEnds(new LinkSender(peer.via(), node.secret, back), receiver, name);
    node.open(name, receiver);
  }

  void remove(int process) {
    LinkEnds gone = ends[process];
    if (gone != null) {
      gone.sender().close();
      gone.receiver().close();
      node.forget(gone.name());
      ends[process] = null;
      sent[process] = 0;
      arrived[process] = 0;
    }
  }

  void removeAll() {
    IntStream.range(0, ends.length).forEach(this::remove);
  }

  /** Counts a message, and returns what sends it. A process that is down gets nothing. */
  Runnable prepareSend(Effect.Send send, MessageEnvelope envelope) {
    List<LinkSender> senders = new ArrayList<>();
    for (int to = 0; to < ends.length; to++) {
      LinkEnds link = ends[to];
      if (link != null && send.reaches(self, to)) {
        senders.add(link.sender());
        sent[to]++;
      }
    }
    if (send.reaches(self, self)) {
      sent[self]++;
      node.loop.soon(() -> arrive(envelope));
    }
    byte[] frame = node.codec.encode(MessageEnvelope.class, envelope);
    return () -> senders.forEach(sender -> sender.send(frame));
  }

  List<Long> sent() {
    return Arrays.stream(sent).boxed().toList();
  }

  List<Long> arrived() {
    return Arrays.stream(arrived).boxed().toList();
  }

  private void arriveOn(String name, MessageEnvelope envelope) {
    LinkEnds link = ends[envelope.delivery().from()];
    if (link != null && link.name().equals(name)) {
      arrive(envelope);
    }
  }

  private void arrive(MessageEnvelope envelope) {
    arrived[envelope.delivery().from()]++;
    onArrival.accept(envelope);
  }
}
