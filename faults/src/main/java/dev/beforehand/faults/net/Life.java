package dev.beforehand.faults.net;

import dev.beforehand.impl.StepFunction;
import org.jspecify.annotations.Nullable;

/** What the harness knows of one process, from a start to the next crash. */
final class Life {
  final int process;
  final int id;
  final Worker worker;
  Entry.Tally tally;
  long lastTime;
  int pauses;

  /** When the harness began to kill it. */
  volatile @Nullable Long killedAt;

  private long orders;
  private long lastCall;

  Life(int process, int id, Worker worker, int nodes) {
    this.process = process;
    this.id = id;
    this.worker = worker;
    this.tally = Entry.Tally.zero(nodes);
  }

  void order(Order order) {
    orders++;
    worker.send(order);
  }

  /** An order that changes what the client may do next. */
  void call(Order order) {
    order(order);
    lastCall = orders;
  }

  boolean hasBegun() {
    return tally.orders() > 0;
  }

  boolean owesAnswer() {
    return tally.orders() < orders;
  }

  boolean owesCall() {
    return tally.orders() < lastCall;
  }

  String name() {
    return StepFunction.name(process);
  }
}
