package dev.beforehand.faults.sim;

import dev.beforehand.faults.Clients;
import dev.beforehand.faults.Move;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** What is due to happen in virtual time. Entries of one instant come in the order first added. */
final class Agenda implements Clients.Diary {
  /** A move to come. Its place on a link is found only when its time comes. */
  static final class Entry implements Comparable<Entry>, Clients.Plan {
    final Move.Kind kind;
    final int process;
    int peer;
    Link.@Nullable Envelope envelope;
    @Nullable String timer;
    // For a crash, how long the process stays down, or -1 for ever.
    long downNanos = -1;
    boolean cancelled;
    long time;
    private final long sequence;

    private Entry(Move.Kind kind, int process, long time, long sequence) {
      this.kind = kind;
      this.process = process;
      this.time = time;
      this.sequence = sequence;
    }

    @Override
    public Move.Kind kind() {
      return kind;
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public int compareTo(Entry other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(sequence, other.sequence);
    }
  }

  private final PriorityQueue<Entry> entries = new PriorityQueue<>();
  private long added;

  Entry add(Move.Kind kind, int process, long time) {
    Entry entry = new Entry(kind, process, time, added++);
    entries.add(entry);
    return entry;
  }

  @Override
  public Entry plan(Move.Kind kind, int process, int peer, long time) {
    Entry entry = add(kind, process, time);
    entry.peer = peer;
    return entry;
  }

  /** Puts back an entry that was taken. It keeps its seniority, so links stay FIFO. */
  void postpone(Entry entry, long time) {
    entry.time = time;
    entries.add(entry);
  }

  @Nullable Entry take() {
    Entry entry = entries.poll();
    while (entry != null && entry.cancelled) {
      entry = entries.poll();
    }
    return entry;
  }
}
