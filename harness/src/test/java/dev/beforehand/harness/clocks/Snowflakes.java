package dev.beforehand.harness.clocks;

import dev.beforehand.impl.nodes.Store;
import java.util.function.Supplier;

/** Id generators that read the system's clock: milliseconds, 4 bits of node and 8 of sequence. */
public final class Snowflakes {
  private Snowflakes() {}

  /** It borrows time when its sequence is full, and stores nothing. */
  public static class Borrowing implements Supplier<Long> {
    private final int node;
    long last;

    Borrowing(int node) {
      this.node = node;
    }

    @Override
    public synchronized Long get() {
      last = Math.max(last + 1, System.currentTimeMillis() << 8);
      return id(last);
    }

    long id(long count) {
      return (count >> 8 << 12) | ((long) node << 8) | (count & 0xFF);
    }
  }

  /** It stores a bound on its ids before it passes the last one. */
  public static class Durable extends Borrowing {
    private final Store store;
    private long bound;

    Durable(int node, Store store) {
      super(node);
      this.store = store;
      last = store.get("bound", Long.class).orElse(0L);
    }

    @Override
    public synchronized Long get() {
      Long id = super.get();
      if (last > bound) {
        bound = last + 10_000;
        store.put("bound", bound);
      }
      return id;
    }
  }

  /** It waits until the clock has passed its last id. */
  public static class Waiting extends Borrowing {
    Waiting(int node) {
      super(node);
    }

    @Override
    public synchronized Long get() {
      while (System.currentTimeMillis() < (last + 1) >> 8) {
        Thread.onSpinWait();
      }
      return super.get();
    }
  }

  /** It reserves ten minutes of ids at a time, and after a restart waits until they are over. */
  public static class Reserving extends Borrowing {
    private final Store store;
    private long reservedUntil;

    Reserving(int node, Store store) throws InterruptedException {
      super(node);
      this.store = store;
      while (System.currentTimeMillis() <= store.get("until", Long.class).orElse(0L)) {
        Thread.sleep(100);
      }
    }

    @Override
    public synchronized Long get() {
      Long id = super.get();
      if (last >> 8 >= reservedUntil) {
        reservedUntil = (last >> 8) + 600_000;
        store.put("until", reservedUntil);
      }
      return id;
    }
  }

  public static class IgnoresItsNode extends Borrowing {
    IgnoresItsNode(int node) {
      super(0);
    }
  }

  /** It reads the time outside its lock. */
  public static class Racy implements Supplier<String> {
    private long last;
    private int sequence;

    @Override
    public String get() {
      long millis = System.currentTimeMillis();
      synchronized (this) {
        sequence = millis == last ? sequence + 1 : 0;
        last = millis;
        return millis + "-" + (1_000_000 + sequence);
      }
    }
  }
}
