package dev.beforehand.faults.net.node;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.net.wire.FramedSocket;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a reliable FIFO link. It keeps each frame until it is acknowledged, and starts
 * each new connection with the number of the first that it has kept. Sending never blocks.
 */
final class LinkSender implements AutoCloseable {
  private static final long RECONNECT_NANOS = 5 * Durations.MILLISECOND;

  private final HostPort address;
  private final String secret;
  private final String link;
  private final List<byte[]> kept = new ArrayList<>();
  private long firstKept;
  private @Nullable FramedSocket current;
  private boolean closed;

  LinkSender(HostPort address, String secret, String link) {
    this.address = address;
    this.secret = secret;
    this.link = link;
    DaemonThreads.start("link-sender", this::run);
  }

  synchronized void send(byte[] frame) {
    kept.add(frame);
    notifyAll();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (current != null) {
      current.close();
    }
    notifyAll();
  }

  private void run() {
    try {
      while (awaitFrames()) {
        try (FramedSocket wire = FramedSocket.connect(address, secret, link)) {
          write(wire);
        } catch (IOException e) {
          LockSupport.parkNanos(RECONNECT_NANOS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean awaitFrames() throws InterruptedException {
    while (kept.isEmpty() && !closed) {
      wait();
    }
    return !closed;
  }

  private void write(FramedSocket wire) throws IOException, InterruptedException {
    long next = adopt(wire);
    wire.send(next);
    DaemonThreads.start("acks", () -> readAcks(wire));
    while (true) {
      wire.send(awaitFrame(wire, next++));
    }
  }

  private synchronized long adopt(FramedSocket wire) {
    current = wire;
    return firstKept;
  }

  private synchronized byte[] awaitFrame(FramedSocket wire, long number)
      throws IOException, InterruptedException {
    while (number - firstKept >= kept.size() && !closed && !wire.isClosed()) {
      wait();
    }
    if (closed || wire.isClosed()) {
      throw new EOFException();
    }
    return kept.get((int) (number - firstKept));
  }

  private void readAcks(FramedSocket wire) {
    try {
      while (true) {
        acknowledge(wire, wire.readNumber());
      }
    } catch (IOException e) {
      // The writer may be idle, and would not notice that its last frames are lost.
      synchronized (this) {
        wire.close();
        notifyAll();
      }
    }
  }

  private synchronized void acknowledge(FramedSocket wire, long count) {
    if (!wire.isClosed()) {
      kept.subList(0, (int) (count - firstKept)).clear();
      firstKept = count;
    }
  }
}
