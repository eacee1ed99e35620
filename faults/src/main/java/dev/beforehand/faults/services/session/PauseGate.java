package dev.beforehand.faults.services.session;

/** Blocks the threads of a client while a pause fault is on it. Pauses nest. */
public final class PauseGate {
  private int pauses;

  public synchronized void close() {
    pauses++;
  }

  public synchronized void open() {
    pauses--;
    notifyAll();
  }

  public synchronized void pass() throws InterruptedException {
    while (pauses > 0) {
      wait();
    }
  }
}
