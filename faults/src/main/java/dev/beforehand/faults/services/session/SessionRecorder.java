package dev.beforehand.faults.services.session;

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
 * Records the history of a run on a real service, on one monotonic clock that never shows a time
 * twice. A caller that synchronizes on it records several events as one step.
 */
public final class SessionRecorder {
  private long origin = System.nanoTime();
  private final TimeOrderedHistory records = new TimeOrderedHistory();
  private final Set<String> killed = new HashSet<>();
  private Consumer<Event> observer = event -> {};
  private Map<String, String> keys = Map.of();
  private long last;
  private boolean closed;

  /** Gives each event the key that its process has here, and shows it to the observer. */
  public synchronized void follow(Map<String, String> keyOfProcess, Consumer<Event> eachEvent) {
    keys = keyOfProcess;
    observer = eachEvent;
  }

  synchronized boolean hasCrashed(String process) {
    return killed.contains(process);
  }

  /**
   * Counts the time from now, before anything is recorded, and returns that {@link
   * System#nanoTime}.
   */
  public synchronized long startClock() {
    origin = System.nanoTime();
    return origin;
  }

  public synchronized long now() {
    last = Math.max(last + 1, System.nanoTime() - origin);
    return last;
  }

  /**
   * Records an event, and returns its time.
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
    observer.accept(event);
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
