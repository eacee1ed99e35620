package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.faults.run.Move;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The simulator's pending moves, in order of virtual time. Moves of the same instant come in the
 * order in which they were first added.
 */
final class EventQueue implements ClientDriver.MoveScheduler {
  /** A scheduled move. Its message's position on the link is worked out only when it is due. */
  static final class PendingMove implements Comparable<PendingMove>, ClientDriver.ScheduledMove {
    final Move.Kind kind;
    final int process;
    final int peer;
    @Nullable MessageEnvelope message;
    @Nullable String timer;
    // For a crash, how long the process stays down, or -1 for ever.
    long downNanos = -1;
    // For a timer, when it was set and how much later drift makes it fire.
    long setAt;
    long driftNanos;
    // For a client's call, whether it has had its chance to race with a timer.
    boolean raced;
    // For a client's call, its place among those that the workload offers.
    int choice;
    // For a delivery, whether a reactive fault has already made it late.
    boolean lagged;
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

  private static final int FIRST_PURGE = 32;

  private final PriorityQueue<PendingMove> entries = new PriorityQueue<>();
  private final Set<PendingMove> held = new HashSet<>();
  private long added;
  private int purgeAt = FIRST_PURGE;

  @Override
  public PendingMove schedule(Move move, long time) {
    PendingMove entry = schedule(move.kind(), move.process(), move.peer(), time);
    entry.choice = move.position();
    return entry;
  }

  PendingMove schedule(Move.Kind kind, int process, int peer, long time) {
    if (entries.size() >= purgeAt) {
      // Timers that are set again and again would fill the queue with moves that never come.
      entries.removeIf(old -> old.cancelled);
      purgeAt = Math.max(FIRST_PURGE, 2 * entries.size());
    }
    PendingMove entry = new PendingMove(kind, process, peer, time, added++);
    entries.add(entry);
    return entry;
  }

  /** Puts back an entry that was taken. It keeps its sequence number, so links stay FIFO. */
  void postpone(PendingMove entry, long time) {
    entry.time = time;
    entries.add(entry);
  }

  /** Keeps an entry that was taken until it is resumed. Meanwhile {@link #select} still sees it. */
  void hold(PendingMove entry) {
    held.add(entry);
  }

  void resume(PendingMove entry, long time) {
    held.remove(entry);
    postpone(entry, time);
  }

  /** The next move, which stays in the queue. */
  @Nullable PendingMove peek() {
    while (!entries.isEmpty() && entries.element().cancelled) {
      entries.remove();
    }
    return entries.peek();
  }

  /** Removes the move that {@link #peek} gave. */
  PendingMove take() {
    return entries.remove();
  }

  /** The moves that still stand and pass a test, in the order in which they were added. */
  List<PendingMove> select(Predicate<PendingMove> test) {
    return Stream.concat(entries.stream(), held.stream())
        .filter(entry -> !entry.cancelled && test.test(entry))
        .sorted(Comparator.comparingLong(entry -> entry.sequence))
        .toList();
  }
}
