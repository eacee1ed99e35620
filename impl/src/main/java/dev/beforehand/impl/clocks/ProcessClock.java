package dev.beforehand.impl.clocks;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Recorder;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The clock of one process of an application, outside any runtime of Beforehand. Thread-safe: an
 * event is stamped and recorded in one step, so the history has a process's events in the order of
 * their stamping, whichever threads made them.
 */
public final class ProcessClock {
  // No honest counter comes near this, and one that starts here has as far again to go.
  private static final long MAX_COUNTER = 1L << 62;

  private final String process;
  private final Clock clock;
  private final Consumer<Event> history;
  private final InstantSource time;
  // Random, so that a process that restarts under its old name uses no message id again.
  private final String idPrefix = UUID.randomUUID() + "-";
  private Duration maxOffset = Duration.ofMinutes(1);
  private long sends;
  private @Nullable Stamp last;

  /** A clock that records nothing. */
  public ProcessClock(String process, Clock clock) {
    this(process, clock, event -> {}, InstantSource.system());
  }

  /** A clock that records each event. */
  public ProcessClock(String process, Clock clock, Recorder recorder) {
    this(process, clock, recorder::record, InstantSource.system());
  }

  /**
   * A clock that gives each event to {@code history}, and reads physical time from {@code time}.
   */
  public ProcessClock(String process, Clock clock, Consumer<Event> history, InstantSource time) {
    this.process = process;
    this.clock = clock;
    this.history = history;
    this.time = time;
  }

  /**
   * How far the time in a hybrid stamp may be ahead of this process's physical time before {@link
   * #receive} refuses it. The default is a minute.
   */
  public synchronized ProcessClock maxOffset(Duration limit) {
    if (limit.isNegative()) {
      throw new InputException("the most that a stamp may be ahead cannot be negative");
    }
    maxOffset = limit;
    return this;
  }

  /**
   * Goes on from the last stamp that this process stored before it restarted. Call it before any
   * event.
   */
  public synchronized void resume(Stamp stored) {
    if (last != null) {
      throw new IllegalStateException("the clock of " + process + " is already running");
    }
    last = clock.restart(ofThisKind(stored), now());
  }

  /** The stamp of the latest event. Before the first, it is below all others. */
  public synchronized Stamp stamp() {
    return last != null ? last : clock.initial();
  }

  /** Stamps a local event, which reports call by the label. */
  public synchronized Stamp local(String label) {
    return record(Event.of(process, EventType.LOCAL).f(label), clock.tick(stamp(), process, now()));
  }

  /** Stamps a send. Call it before the message leaves; one postmark serves all its receivers. */
  public synchronized Postmark send(String label) {
    String id = idPrefix + ++sends;
    Event.Builder event = Event.of(process, EventType.SEND).f(label).message(id);
    return new Postmark(id, record(event, clock.tick(stamp(), process, now())));
  }

  /**
   * Stamps the receipt of a message. Call it before acting on the message.
   *
   * @throws InputException if the sender has another kind of clock, or its stamp is more than
   *     {@link #maxOffset} ahead or near to overflow. This clock is then as it was, and nothing is
   *     recorded
   */
  public synchronized Stamp receive(Postmark postmark) {
    long now = now();
    Stamp carried = ofThisKind(postmark.stamp());
    requirePlausible(carried, now);
    Stamp next = clock.receive(stamp(), carried, process, now);
    return record(Event.of(process, EventType.RECEIVE).message(postmark.id()), next);
  }

  private void requirePlausible(Stamp carried, long now) {
    // Measured from physical time and not from the last stamp, which a peer could raise by steps.
    if (carried instanceof Stamp.Hybrid hybrid && hybrid.size() > 0) {
      Duration ahead = Duration.ofNanos(hybrid.part(0)).minusNanos(now);
      if (ahead.compareTo(maxOffset) > 0) {
        throw new InputException(
            "the stamp %s is %s ahead of the time of %s, and maxOffset allows %s"
                .formatted(
                    carried,
                    Durations.format(hybrid.part(0) - now),
                    process,
                    Durations.format(maxOffset.toNanos())));
      }
    }
    long[] numbers =
        carried instanceof Stamp.Scalar scalar
            ? new long[] {scalar.value()}
            : carried instanceof Stamp.Hybrid hybrid
                ? hybrid.parts()
                : ((Stamp.Vector) carried).counts();
    // The limit rises with time, or a clock that was pushed up to it would be refused by all
    // others.
    if (Arrays.stream(numbers)
        .anyMatch(number -> number > MAX_COUNTER && number - MAX_COUNTER > now)) {
      throw new InputException(
          "the stamp " + carried + " is so high that the clock of " + process + " could overflow");
    }
  }

  private Stamp record(Event.Builder event, Stamp next) {
    last = next;
    history.accept(event.clock(next).build());
    return next;
  }

  private Stamp ofThisKind(Stamp stamp) {
    Stamp own = stamp();
    boolean same =
        (own instanceof Stamp.Hybrid mine && stamp instanceof Stamp.Hybrid theirs)
            ? mine.size() == theirs.size()
            : own.getClass() == stamp.getClass();
    if (!same) {
      throw new InputException(
          "the stamp " + stamp + " is from another kind of clock than that of " + process);
    }
    return stamp;
  }

  private long now() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time.instant());
  }
}
