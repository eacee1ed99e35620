package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.LockWorkload;
import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.faults.run.Move;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The simulator's pending moves, in order of virtual time. Moves of the same instant come in the
 * order in which they were first added.
 */
final class EventQueue implements LockWorkload.MoveScheduler {
  /** A scheduled move. Its message's position on the link is worked out only when it is due. */
  static final class PendingMove implements Comparable<PendingMove>, LockWorkload.ScheduledMove {
    final Move.Kind kind;
    final int process;
    final int peer;
    @Nullable MessageEnvelope message;
    @Nullable String timer;
    // For a crash, how long the process stays down, or -1 for ever.
    long downNanos = -1;
    boolean cancelled;
    long time;
    private final long sequence;

    private PendingMove(Move.Kind kind, int process, int peer, long time, long sequence) {
      this.kind = kind;
      this.process = process;
      this.peer = peer;
      this.time = time;
      this.sequence = sequence;
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public int compareTo(PendingMove other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(sequence, other.sequence);
    }
  }

  private final PriorityQueue<PendingMove> entries = new PriorityQueue<>();
  private long added;

  @Override
  public PendingMove schedule(Move.Kind kind, int process, int peer, long time) {
    PendingMove entry = new PendingMove(kind, process, peer, time, added++);
    entries.add(entry);
    return entry;
  }

  /** Puts back an entry that was taken. It keeps its sequence number, so links stay FIFO. */
  void postpone(PendingMove entry, long time) {
    entry.time = time;
    entries.add(entry);
  }

  @Nullable PendingMove take() {
    PendingMove entry = entries.poll();
    while (entry != null && entry.cancelled) {
      entry = entries.poll();
    }
    return entry;
  }
}
