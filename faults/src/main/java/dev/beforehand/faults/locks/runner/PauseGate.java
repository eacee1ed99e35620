package dev.beforehand.faults.locks.runner;

/** Blocks the threads of a client while a pause fault is on it. Pauses nest. */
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
