package dev.beforehand.faults.locks.runner;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.ToLongFunction;

/**
 * The history of a run as it is made, on one monotonic clock that never shows a time twice. Whoever
 * synchronizes on it records several events as one step.
 */
final class LockRunRecorder {
  private final long origin = System.nanoTime();
  private final List<Event> events = new ArrayList<>();
  private final List<AppliedFault> faults = new ArrayList<>();
  private final Set<String> killed = new HashSet<>();
  private final RunProgress progress;
  private long last;
  private boolean closed;

  LockRunRecorder(RunProgress progress) {
    this.progress = progress;
  }

  synchronized long now() {
    last = Math.max(last + 1, System.nanoTime() - origin);
    return last;
  }

  /**
   * Records an event, and returns its time.
   *
   * @throws CancellationException if its client was killed or the run is over
   */
  synchronized long add(Event.Builder builder) {
    long time = now();
    Event event = builder.time(time).build();
    if (closed || killed.contains(event.process())) {
      throw new CancellationException();
    }
    if (event.type() == EventType.CRASH) {
      killed.add(event.process());
    }
    events.add(event);
    progress.observe(event, time);
    return time;
  }

  synchronized void add(AppliedFault fault) {
    faults.add(fault);
  }

  /** Takes no more events, and gives the history. Each fault stands where it began. */
  synchronized History close(Header header, Ending ending) {
    closed = true;
    HistoryBuilder history = History.builder().header(header).end(ending);
    ToLongFunction<AppliedFault> start = fault -> requireNonNull(fault.time());
    Deque<AppliedFault> coming =
        new ArrayDeque<>(faults.stream().sorted(Comparator.comparingLong(start)).toList());
    for (Event event : events) {
      while (!coming.isEmpty()
          && start.applyAsLong(coming.element()) <= requireNonNull(event.time())) {
        history.fault(coming.remove());
      }
      history.add(event);
    }
    coming.forEach(history::fault);
    return history.build();
  }
}
