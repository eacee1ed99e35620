package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.net.wire.FramedSocket;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.WireCodec;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's connection to one node JVM: it sends commands and reads the journal. It serves
 * run after run until the JVM is killed.
 */
final class NodeConnection {
  private static final long START_NANOS = 120 * Durations.SECOND;
  private static final int ANSWER_MILLIS = 30_000;

  /**
   * Callbacks for a node's journal, made on the thread that reads it.
   *
   * @param onEnd called once the process is gone and all its entries have been passed on
   */
  record JournalListener(Consumer<JournalEntry> onEntry, Runnable onEnd) {}

  final NodeHost.NodeMachine machine;

  /** Where Toxiproxy reaches the node. */
  final HostPort address;

  /** What to add to this JVM's {@link System#nanoTime} to get the node's. */
  final long clockOffset;

  private final WireCodec codec;
  private final FramedSocket journal;
  private final FramedSocket commands;

  private volatile @Nullable JournalListener listener;
  private volatile boolean ended;
  private boolean killed;
  private int pauses;

  private NodeConnection(
      NodeHost.NodeMachine machine, NodeHost.Endpoints endpoints, WireCodec codec, String secret)
      throws IOException {
    this.machine = machine;
    this.codec = codec;
    this.address = endpoints.forProxies();
    long before = System.nanoTime();
    journal = FramedSocket.connect(endpoints.forCoordinator(), secret, FramedSocket.JOURNAL);
    try {
      journal.timeout(ANSWER_MILLIS);
      long theirs = journal.readNumber();
      long after = System.nanoTime();
      // Only containers in a virtual machine have another clock. Ours must not run ahead of it.
      clockOffset = before <= theirs && theirs <= after ? 0 : theirs - after;
      for (long left = journal.readNumber(); left > 0; left--) {
        codec.decode(JournalEntry.class, journal.read());
      }
      journal.timeout(0);
      commands = FramedSocket.connect(endpoints.forCoordinator(), secret, FramedSocket.COMMANDS);
    } catch (IOException e) {
      journal.close();
      throw e;
    }
  }

  /** Starts the machine and waits until its node answers. */
  static NodeConnection start(NodeHost.NodeMachine machine, WireCodec codec, String secret) {
    NodeHost.Endpoints endpoints = machine.start();
    long deadline = System.nanoTime() + START_NANOS;
    while (true) {
      try {
        NodeConnection connection = new NodeConnection(machine, endpoints, codec, secret);
        DaemonThreads.start("journal", connection::readJournal);
        return connection;
      } catch (IOException e) {
        if (System.nanoTime() > deadline) {
          throw new UncheckedIOException("it did not answer", e);
        }
        LockSupport.parkNanos(20 * Durations.MILLISECOND);
      }
    }
  }

  void listen(JournalListener to) {
    listener = to;
    if (ended) {
      to.onEnd().run();
    }
  }

  void send(NodeCommand command) {
    try {
      commands.send(codec.encode(NodeCommand.class, command));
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
        commands) {
      while (true) {
        JournalEntry entry = codec.decode(JournalEntry.class, journal.read());
        requireNonNull(listener).onEntry().accept(entry);
      }
    } catch (IOException e) {
      // An entry that a kill tore apart is dropped; its messages never left.
    } finally {
      ended = true;
      Optional.ofNullable(listener).ifPresent(last -> last.onEnd().run());
    }
  }
}
