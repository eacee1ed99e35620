package dev.beforehand.faults.locks.runner;

/** Where the threads of a client stop while it is paused. */
final class PauseGate {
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
