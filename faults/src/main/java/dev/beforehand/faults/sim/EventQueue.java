package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The simulator's pending moves, in order of virtual time. Moves of the same instant come in the
 * order in which they were first added.
 */
final class EventQueue implements ClientDriver.MoveScheduler {
  /** A scheduled move. Its message's position on the link is worked out only when it is due. */
  static final class PendingMove implements ClientDriver.ScheduledMove {
    final Move.Kind kind;
    final int process;
    final int peer;
    @Nullable SentMessage message;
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
    // While it is held, its place among those that are.
    private int heldAt;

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

    private boolean isBefore(PendingMove other) {
      return time < other.time || (time == other.time && sequence < other.sequence);
    }
  }

  private static final int FIRST_PURGE = 32;

  // A binary heap. PriorityQueue, which compares through an interface, took a twelfth of a search.
  private PendingMove[] heap = new PendingMove[FIRST_PURGE];
  private int size;
  private final List<PendingMove> held = new ArrayList<>();
  private long added;
  private int purgeAt = FIRST_PURGE;

  @Override
  public PendingMove schedule(Move move, long time) {
    PendingMove entry = schedule(move.kind(), move.process(), move.peer(), time);
    entry.choice = move.position();
    return entry;
  }

  PendingMove schedule(Move.Kind kind, int process, int peer, long time) {
    if (size >= purgeAt) {
      purge();
    }
    PendingMove entry = new PendingMove(kind, process, peer, time, added++);
    add(entry);
    return entry;
  }

  /** Timers that are set again and again would fill the queue with moves that never come. */
  private void purge() {
    int all = size;
    size = 0;
    for (int i = 0; i < all; i++) {
      if (!heap[i].cancelled) {
        add(heap[i]);
      }
    }
    purgeAt = Math.max(FIRST_PURGE, 2 * size);
  }

  private void add(PendingMove entry) {
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    siftUp(entry, size++);
  }

  private void siftUp(PendingMove entry, int from) {
    int place = from;
    while (place > 0 && entry.isBefore(heap[(place - 1) / 2])) {
      heap[place] = heap[(place - 1) / 2];
      place = (place - 1) / 2;
    }
    heap[place] = entry;
  }

  /** Puts back an entry that was taken. It keeps its sequence number, so links stay FIFO. */
  void postpone(PendingMove entry, long time) {
    entry.time = time;
    add(entry);
  }

  /** Keeps an entry that was taken until it is resumed. Meanwhile {@link #select} still sees it. */
  void hold(PendingMove entry) {
    entry.heldAt = held.size();
    held.add(entry);
  }

  void resume(PendingMove entry, long time) {
    PendingMove last = held.remove(held.size() - 1);
    if (entry.heldAt < held.size()) {
      last.heldAt = entry.heldAt;
      held.set(entry.heldAt, last);
    }
    postpone(entry, time);
  }

  /** The next move, which stays in the queue. */
  @Nullable PendingMove peek() {
    while (size > 0 && heap[0].cancelled) {
      take();
    }
    return size == 0 ? null : heap[0];
  }

  /** Removes the move that {@link #peek} gave. */
  PendingMove take() {
    PendingMove first = heap[0];
    size--;
    int gap = 0;
    for (int child = 1; child < size; child = 2 * gap + 1) {
      int earlier = child + 1 < size && heap[child + 1].isBefore(heap[child]) ? child + 1 : child;
      heap[gap] = heap[earlier];
      gap = earlier;
    }
    siftUp(heap[size], gap);
    return first;
  }

  /** The moves that still stand and pass a test, in the order in which they were added. */
  List<PendingMove> select(Predicate<PendingMove> test) {
    List<PendingMove> chosen = new ArrayList<>();
    for (int i = 0; i < size + held.size(); i++) {
      PendingMove entry = i < size ? heap[i] : held.get(i - size);
      if (!entry.cancelled && test.test(entry)) {
        chosen.add(entry);
      }
    }
    chosen.sort(Comparator.comparingLong(entry -> entry.sequence));
    return chosen;
  }
}
