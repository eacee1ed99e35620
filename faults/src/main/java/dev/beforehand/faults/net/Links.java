package dev.beforehand.faults.net;

import dev.beforehand.impl.Effect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A player's links to and from the present life of each other process, and their counts. */
final class Links {
  private record Ends(Outbox outbox, Inbox inbox, String name) {}

  private final Node node;
  private final int self;
  private final int life;
  private final Consumer<Letter> onArrival;
  private final @Nullable Ends[] ends;
  private final long[] sent;
  private final long[] arrived;

  Links(Node node, Order.Begin begin, Consumer<Letter> onArrival) {
    int nodes = begin.scenario().nodes();
    this.node = node;
    this.self = begin.self();
    this.life = begin.life();
    this.onArrival = onArrival;
    this.ends = new Ends[nodes];
    this.sent = new long[nodes];
    this.arrived = new long[nodes];
  }

  void meet(Order.Peer peer) {
    String name = Wire.link(peer.life(), life);
    Inbox inbox =
        new Inbox(
            frame -> {
              Letter letter = node.codec().decode(Letter.class, frame);
              node.loop().soon(() -> arriveOn(name, letter));
            });
    ends[peer.process()] =
        new Ends(node.outbox(peer.via(), Wire.link(life, peer.life())), inbox, name);
    node.open(name, inbox);
  }

  void part(int process) {
    Ends gone = ends[process];
    if (gone != null) {
      gone.outbox().close();
      gone.inbox().close();
      node.forget(gone.name());
      ends[process] = null;
      sent[process] = 0;
      arrived[process] = 0;
    }
  }

  void partAll() {
    IntStream.range(0, ends.length).forEach(this::part);
  }

  /** Counts a letter, and returns what sends it. A process that is down gets nothing. */
  Runnable post(Effect.Send send, Letter letter) {
    List<Outbox> outboxes = new ArrayList<>();
    for (int to = 0; to < ends.length; to++) {
      Ends link = ends[to];
      if (link != null && send.reaches(self, to)) {
        outboxes.add(link.outbox());
        sent[to]++;
      }
    }
    if (send.reaches(self, self)) {
      sent[self]++;
      node.loop().soon(() -> arrive(letter));
    }
    byte[] frame = node.codec().encode(Letter.class, letter);
    return () -> outboxes.forEach(outbox -> outbox.send(frame));
  }

  List<Long> sent() {
    return Arrays.stream(sent).boxed().toList();
  }

  List<Long> arrived() {
    return Arrays.stream(arrived).boxed().toList();
  }

  private void arriveOn(String name, Letter letter) {
    Ends link = ends[letter.delivery().from()];
    if (link != null && link.name().equals(name)) {
      arrive(letter);
    }
  }

  private void arrive(Letter letter) {
    arrived[letter.delivery().from()]++;
    onArrival.accept(letter);
  }
}
