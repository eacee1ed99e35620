package dev.beforehand.faults.net;

import dev.beforehand.histories.Durations;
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
final class Outbox implements AutoCloseable {
  private static final long RECONNECT_NANOS = 5 * Durations.MILLISECOND;

  private final Address address;
  private final String secret;
  private final String link;
  private final List<byte[]> kept = new ArrayList<>();
  private long firstKept;
  private @Nullable Wire current;
  private boolean closed;

  Outbox(Address address, String secret, String link) {
    this.address = address;
    this.secret = secret;
    this.link = link;
    Loop.spawn("outbox", this::run);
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
        try (Wire wire = Wire.connect(address, secret, link)) {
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

  private void write(Wire wire) throws IOException, InterruptedException {
    long next = adopt(wire);
    wire.send(next);
    Loop.spawn("acks", () -> readAcks(wire));
    while (true) {
      wire.send(awaitFrame(wire, next++));
    }
  }

  private synchronized long adopt(Wire wire) {
    current = wire;
    return firstKept;
  }

  private synchronized byte[] awaitFrame(Wire wire, long number)
      throws IOException, InterruptedException {
    while (number - firstKept >= kept.size() && !closed && !wire.isClosed()) {
      wait();
    }
    if (closed || wire.isClosed()) {
      throw new EOFException();
    }
    return kept.get((int) (number - firstKept));
  }

  private void readAcks(Wire wire) {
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

  private synchronized void acknowledge(Wire wire, long count) {
    if (!wire.isClosed()) {
      kept.subList(0, (int) (count - firstKept)).clear();
      firstKept = count;
    }
  }
}
