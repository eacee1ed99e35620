package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.run.TimeOrderedHistory;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Records the history of a real-lock run, on one monotonic clock that never shows a time twice. A
 * caller that synchronizes on it records several events as one step.
 */
public final class LockRunRecorder {
  private long origin = System.nanoTime();
  private final TimeOrderedHistory records = new TimeOrderedHistory();
  private final Set<String> killed = new HashSet<>();
  private final RunProgress progress;
  private final Map<String, String> keys;
  private long last;
  private boolean closed;

  LockRunRecorder(RunProgress progress, Map<String, String> keys) {
    this.keys = keys;
    this.progress = progress;
  }

  /**
   * Counts the time from now, before anything is recorded, and returns that {@link
   * System#nanoTime}.
   */
  synchronized long startClock() {
    origin = System.nanoTime();
    return origin;
  }

  public synchronized long now() {
    last = Math.max(last + 1, System.nanoTime() - origin);
    return last;
  }

  /**
   * Records an event, with the key of its client's lock, and returns its time.
   *
   * @throws CancellationException if its client was killed or the run is over
   */
  public synchronized long add(Event.Builder builder) {
    long time = now();
    Event event = builder.time(time).build();
    if (keys.containsKey(event.process()) && event.type() != EventType.CRASH) {
      event = builder.key(keys.get(event.process())).build();
    }
    if (closed || killed.contains(event.process())) {
      throw new CancellationException();
    }
    if (event.type() == EventType.CRASH) {
      killed.add(event.process());
    }
    records.add(event);
    progress.observe(event, time);
    return time;
  }

  Consumer<AppliedFault> add(AppliedFault fault) {
    return records.add(fault);
  }

  /** Takes no more events, and gives the history. Each fault stands where it began. */
  synchronized History close(Header header, Ending ending) {
    closed = true;
    return records.build(header, ending);
  }
}
