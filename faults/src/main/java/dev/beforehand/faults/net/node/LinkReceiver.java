package dev.beforehand.faults.net.node;

import dev.beforehand.faults.net.wire.FramedSocket;
import java.io.IOException;
import java.util.function.Consumer;

/** The receiving end of a reliable FIFO link. It passes on each frame once, in order. */
final class LinkReceiver implements AutoCloseable {
  // Acknowledgements only free memory, so they are rare, to keep out of latency measurements.
  private static final int ACKNOWLEDGE_EVERY = 64;

  private final Consumer<byte[]> receiver;
  private long expected;
  private boolean closed;

  LinkReceiver(Consumer<byte[]> receiver) {
    this.receiver = receiver;
  }

  /** Reads one connection to its end. An older one may still be read meanwhile. */
  void serve(FramedSocket wire) throws IOException {
    long number = wire.readNumber();
    while (offer(number++, wire.read())) {
      if (number % ACKNOWLEDGE_EVERY == 0) {
        wire.send(number);
      }
    }
  }

  private synchronized boolean offer(long number, byte[] frame) {
    if (number == expected && !closed) {
      expected++;
      receiver.accept(frame);
    }
    return !closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
  }
}
