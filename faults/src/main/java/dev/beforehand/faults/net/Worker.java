package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The harness's end of one running {@link Node}. It serves run after run until it is killed. */
final class Worker {
  private static final long START_NANOS = 120 * Durations.SECOND;
  private static final int ANSWER_MILLIS = 30_000;

  /** Hears a node's journal, on a thread of the worker's. */
  interface Listener {
    void entry(Entry entry);

    /** The process is gone, and this was all of its journal. */
    void end();
  }

  private final Host.Machine machine;
  private final Codec codec;
  private final Address door;
  private final Wire journal;
  private final Wire orders;
  private final long clockOffset;
  private volatile @Nullable Listener listener;
  private volatile boolean ended;
  private boolean killed;
  private int pauses;

  private Worker(Host.Machine machine, Host.Doors doors, Codec codec, String secret)
      throws IOException {
    this.machine = machine;
    this.codec = codec;
    this.door = doors.forProxies();
    long before = System.nanoTime();
    journal = Wire.connect(doors.forHarness(), secret, Wire.JOURNAL);
    try {
      journal.timeout(ANSWER_MILLIS);
      long theirs = journal.readNumber();
      long after = System.nanoTime();
      // Only containers in a virtual machine have another clock. Ours must not run ahead of it.
      clockOffset = before <= theirs && theirs <= after ? 0 : theirs - after;
      for (long left = journal.readNumber(); left > 0; left--) {
        codec.decode(Entry.class, journal.read());
      }
      journal.timeout(0);
      orders = Wire.connect(doors.forHarness(), secret, Wire.ORDERS);
    } catch (IOException e) {
      journal.close();
      throw e;
    }
  }

  /** Starts the machine and waits until its node answers. */
  static Worker start(Host.Machine machine, Codec codec, String secret) {
    Host.Doors doors = machine.start();
    long deadline = System.nanoTime() + START_NANOS;
    while (true) {
      try {
        Worker worker = new Worker(machine, doors, codec, secret);
        Loop.spawn("journal", worker::readJournal);
        return worker;
      } catch (IOException e) {
        if (System.nanoTime() > deadline) {
          throw new UncheckedIOException("it did not answer", e);
        }
        LockSupport.parkNanos(20 * Durations.MILLISECOND);
      }
    }
  }

  Host.Machine machine() {
    return machine;
  }

  /** Where Toxiproxy reaches the node. */
  Address door() {
    return door;
  }

  /** What to add to this JVM's {@link System#nanoTime} to get the node's. */
  long clockOffset() {
    return clockOffset;
  }

  void listen(Listener to) {
    listener = to;
    if (ended) {
      to.end();
    }
  }

  void send(Order order) {
    try {
      orders.send(codec.encode(Order.class, order));
    } catch (IOException e) {
      // The end of its journal tells of a process's death.
    }
  }

  synchronized boolean isAlive() {
    return !killed && !ended;
  }

  /** Pauses nest. */
  synchronized void pause() {
    if (!killed && pauses++ == 0) {
      machine.pause();
    }
  }

  synchronized void resume() {
    if (!killed && pauses > 0 && --pauses == 0) {
      machine.resume();
    }
  }

  synchronized void resumeFully() {
    pauses = ended ? 0 : Math.min(pauses, 1);
    resume();
  }

  synchronized void kill() {
    if (!killed) {
      killed = true;
      machine.kill();
    }
  }

  private void readJournal() {
    try (journal;
        orders) {
      while (true) {
        Entry entry = codec.decode(Entry.class, journal.read());
        requireNonNull(listener).entry(entry);
      }
    } catch (IOException e) {
      // An entry that a kill tore apart is dropped; its messages never left.
    } finally {
      ended = true;
      Optional.ofNullable(listener).ifPresent(Listener::end);
    }
  }
}
