package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Finds a lock that stays taken though no live client holds it and no fault is in force, whatever
 * becomes of it later. This is a part of {@code progress}.
 *
 * <p>The evidence is refused attempts and not the passing of time, so a slow machine cannot make a
 * lock look stuck. Each event that may leave the lock taken explains the refusals for a while. Two
 * refusals in a row that nothing explains are a violation. It takes O(n log n + n f) for f faults.
 */
public final class StuckLock {
  /** How many leases a service gets to free a lock whose holder could not, as it may round up. */
  private static final int LEASES_TO_EXPIRE = 3;

  private static final long LEAST_TO_EXPIRE = Durations.SECOND;
  private static final long NEVER = Long.MAX_VALUE;
  private static final String HEALED = "the last fault healed";

  /**
   * A time in which the lock may rightly be taken.
   *
   * @param event the event that left it taken, or {@link History#NONE}
   * @param cause a clause that says so
   */
  private record TakenSpan(long from, long until, int event, String cause) {}

  private final History history;
  private final LockLog lock;
  private final List<TakenSpan> spans = new ArrayList<>();
  // The holds of a semaphore, each of which takes only one permit.
  private final List<TakenSpan> permitsTaken = new ArrayList<>();
  private final Map<String, Long> leases = new HashMap<>();
  // For each client, its exclusive grants whose release returned normally, by their time.
  private final Map<String, TreeMap<Long, Long>> releasedAfterGrant = new HashMap<>();
  private final Map<Integer, Operation> calls = new HashMap<>();

  private StuckLock(Analysis analysis, LockLog lock) {
    this.history = analysis.history();
    this.lock = lock;
    analysis.operations().forEach(call -> calls.put(call.invoke(), call));
  }

  /** How long a service may keep a lock whose holder is gone, given the holder's lease. */
  private static long timeToExpire(long lease) {
    return Math.max(LEAST_TO_EXPIRE, LEASES_TO_EXPIRE * Math.min(lease, NEVER / 16));
  }

  /** The first time that a lock was stuck, as a violation of this property. */
  public static Optional<Violation> find(Analysis analysis, String property) {
    History history = analysis.history();
    int[] refusals = localEvents(history, Event.REFUSED).toArray();
    if (refusals.length < 2 || analysis.mayLackEvents() || !LeaseTimeline.canBeTimed(history)) {
      return Optional.empty();
    }
    return analysis.locks().stream()
        .flatMap(lock -> new StuckLock(analysis, lock).find(refusals, property).stream())
        .findFirst();
  }

  private Optional<Violation> find(int[] refusals, String property) {
    if (!readLeases()) {
      return Optional.empty();
    }
    lock.holds().forEach(this::addHold);
    addUnknownOutcomes();
    history.faults().forEach(placed -> addFault(placed.fault()));
    spans.sort(Comparator.comparingLong(TakenSpan::from));

    List<Integer> inOrder =
        IntStream.of(refusals)
            .filter(refusal -> Objects.equals(history.key(refusal), lock.key()))
            .boxed()
            .sorted(Comparator.comparingLong(history::time))
            .toList();
    int next = 0;
    TakenSpan last = new TakenSpan(0, NEVER, History.NONE, "");
    TakenSpan outlasted = null;
    for (int refusal : inOrder) {
      for (; next < spans.size() && spans.get(next).from() <= history.time(refusal); next++) {
        last = next == 0 || spans.get(next).until() > last.until() ? spans.get(next) : last;
      }
      if (LeaseTimeline.attemptTime(history, refusal, Long.MIN_VALUE) > last.until()
          && !hadNoPermit(refusal)) {
        if (last.equals(outlasted)) {
          return Optional.of(violation(property, last, refusal));
        }
        outlasted = last;
      }
    }
    return Optional.empty();
  }

  /** Whether all permits of a semaphore may have been held during the refused attempt. */
  private boolean hadNoPermit(int refusal) {
    long attempt = LeaseTimeline.attemptTime(history, refusal, Long.MIN_VALUE);
    return lock.isSemaphore()
        && permitsTaken.stream()
                .filter(span -> span.from() <= history.time(refusal) && attempt <= span.until())
                .count()
            >= lock.permits();
  }

  /** Notes the lease that each client asks for, and tells whether all requests say. */
  private boolean readLeases() {
    lock.requests()
        .forEach(
            request ->
                leases.merge(client(request.invoke()), history.lease(request.invoke()), Math::max));
    return !leases.isEmpty() && !leases.containsValue(History.ABSENT);
  }

  private void addHold(Hold hold) {
    String client = client(hold.grant());
    String who = Phrases.process(client);
    long from =
        LeaseTimeline.attemptTime(history, hold.grant(), history.time(hold.request().invoke()));
    Operation release = calls.get(hold.end());
    if (lock.isSemaphore()) {
      long until = hold.isOpen() ? NEVER : history.time(hold.end());
      permitsTaken.add(new TakenSpan(from, until, hold.grant(), who + " holds it"));
      if (hold.isOpen()) {
        return;
      }
      // What follows the end of the hold explains any refusal, as for a mutex.
      from = until;
    }
    if (hold.crashed()) {
      addExpiring(
          client,
          from,
          history.time(hold.end()),
          hold.end(),
          who + " crashed while it held the lock");
    } else if (release == null || release.end() == History.NONE) {
      spans.add(new TakenSpan(from, NEVER, hold.grant(), who + " holds it"));
    } else if (release.isOk()) {
      long returned = history.time(release.end());
      long until = healed(client, returned) + lease(client) / 2;
      spans.add(new TakenSpan(from, until, release.end(), who + "'s release returned normally"));
      if (lock.isExclusive(hold)) {
        releasedAfterGrant
            .computeIfAbsent(client, any -> new TreeMap<>())
            .put(history.time(hold.grant()), returned);
      }
    } else {
      addExpiring(
          client, from, history.time(release.end()), release.end(), who + "'s release failed");
    }
  }

  /** An attempt that ended in an error or a crash may have taken the lock. */
  private void addUnknownOutcomes() {
    for (Operation request : lock.requests()) {
      if (request.outcome() == Operation.Outcome.INFO
          || request.outcome() == Operation.Outcome.CRASHED) {
        addUnknownOutcome(request.end(), history.time(request.invoke()));
      }
    }
    localEvents(history, Event.ERROR)
        .forEach(error -> addUnknownOutcome(error, history.time(error)));
  }

  private void addUnknownOutcome(int event, long requested) {
    String cause =
        Phrases.who(history, event)
            + (history.type(event).isCrashOrRestart()
                ? " crashed while it asked for it"
                : "'s acquire failed");
    long from = LeaseTimeline.attemptTime(history, event, requested);
    addExpiring(client(event), from, history.time(event), event, cause);
  }

  /** A fault may hide from a client that it was granted the lock, as when its driver retries. */
  private void addFault(AppliedFault fault) {
    if (fault.time() == null) {
      return;
    }
    long from = SessionFaults.start(fault);
    long healed = SessionFaults.healed(fault);
    spans.add(new TakenSpan(from, healed, History.NONE, HEALED));
    if (fault.targets().isEmpty()) {
      leases.keySet().forEach(client -> addExpiring(client, from, healed, History.NONE, HEALED));
    }
    for (Operation request : lock.requests()) {
      String client = client(request.invoke());
      long end = request.end() == History.NONE ? NEVER : history.time(request.end());
      if (!fault.targets().contains(client)
          || history.time(request.invoke()) > healed
          || end < from) {
        continue;
      }
      if (request.outcome() == Operation.Outcome.FAIL) {
        addExpiring(
            client,
            from,
            end,
            request.end(),
            Phrases.process(client) + " was refused it under a fault");
      } else {
        addExpiring(client, from, healed, History.NONE, HEALED);
      }
    }
  }

  /**
   * Adds the time in which a lock that a client may have left behind expires. It ends early if that
   * client takes the whole lock again and releases it. Another permit or shared hold shows nothing.
   */
  private void addExpiring(String client, long from, long left, int event, String cause) {
    long since = healed(client, left);
    long until = since + timeToExpire(lease(client));
    Map.Entry<Long, Long> again =
        releasedAfterGrant.getOrDefault(client, new TreeMap<>()).higherEntry(since);
    spans.add(
        new TakenSpan(
            from, again == null ? until : Math.min(until, again.getValue()), event, cause));
  }

  /** This time or, if faults are on the client then, the time at which they heal. */
  private long healed(String client, long time) {
    return history.faults().stream()
        .map(History.PlacedFault::fault)
        .filter(fault -> fault.targets().isEmpty() || fault.targets().contains(client))
        .filter(fault -> fault.time() != null && SessionFaults.start(fault) <= time)
        .mapToLong(SessionFaults::healed)
        .reduce(time, Math::max);
  }

  private Violation violation(String property, TakenSpan span, int refusal) {
    boolean known = span.event() != History.NONE;
    String when =
        known
            ? Durations.format(history.time(refusal) - history.time(span.event())) + " after "
            : "long after ";
    String summary =
        "%s stayed taken with no holder and no fault: %s was still refused %s%s%s"
            .formatted(
                (lock.isSemaphore() ? "a permit of " : "") + lock.name(),
                Phrases.who(history, refusal),
                when,
                span.cause(),
                limitOfItsKind(span));
    return new Violation(
        property,
        summary,
        new Witness.Events(known ? List.of(span.event(), refusal) : List.of(refusal)));
  }

  private String limitOfItsKind(TakenSpan span) {
    boolean released = span.event() != History.NONE && history.type(span.event()) == EventType.OK;
    boolean endless =
        !lock.holds().isEmpty()
            && lock.holds().stream()
                .allMatch(
                    hold ->
                        history.lease(hold.grant()) == History.ABSENT
                            && !Event.SESSION.equals(history.value(hold.grant())));
    return endless && !released ? ". That is a limit of any lock with no lease" : "";
  }

  private long lease(String client) {
    return leases.getOrDefault(client, 0L);
  }

  private String client(int event) {
    return history.processName(event);
  }

  private static IntStream localEvents(History history, String f) {
    return IntStream.range(0, history.size())
        .filter(event -> history.type(event) == EventType.LOCAL && f.equals(history.f(event)))
        .filter(event -> history.time(event) != History.ABSENT);
  }
}
