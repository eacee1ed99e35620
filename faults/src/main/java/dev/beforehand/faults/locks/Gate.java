package dev.beforehand.faults.locks;

/** Where the threads of a client stop while it is paused. */
final class Gate {
  private int pauses;

  synchronized void close() {
    pauses++;
  }

  synchronized void open() {
    pauses--;
    notifyAll();
  }

  synchronized void pass() throws InterruptedException {
    while (pauses > 0) {
      wait();
    }
  }
}
