package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.leases.LeaseSegment.LeaseStatus;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rules for when a lease begins and ends. It splits each hold into segments during which the
 * service had, or had not, promised the lock to the holder.
 *
 * <p>A promise is known from the return of an acquire or renewal, and its lease counts from the
 * call. Both favour the service, so no slow client or network can make it look at fault. The
 * exception is a long wait, for which see {@link #afterWait}.
 */
public final class LeaseTimeline {
  private record LeaseHolder(int process, @Nullable String key) {}

  /** A promise that was asked for at {@code called}, and known to be given from {@code known}. */
  private record LeaseTerm(long called, long known, long until, LeaseStatus status) {}

  private final Analysis analysis;
  private final History history;

  private final Map<LeaseHolder, TreeMap<Integer, Operation>> renewals = new HashMap<>();
  // For each process, its last event that has a time.
  private final long[] lastSeen;
  // What the clients did from this time on is unknown.
  private final long endOfHistory;
  private @Nullable SessionFaults faults;

  public LeaseTimeline(Analysis analysis) {
    this.analysis = analysis;
    this.history = analysis.history();

    for (Operation call : analysis.operations()) {
      if (call.f().equals(Event.RENEW)) {
        LeaseHolder owner = new LeaseHolder(history.process(call.invoke()), call.key());
        renewals.computeIfAbsent(owner, any -> new TreeMap<>()).put(call.invoke(), call);
      }
    }
    lastSeen = new long[history.processes().size()];
    for (int event = 0; event < history.size(); event++) {
      if (history.time(event) != History.ABSENT) {
        lastSeen[history.process(event)] = history.time(event);
      }
    }
    endOfHistory = IntStream.range(0, history.size()).mapToLong(history::time).max().orElse(0) + 1;
  }

  private SessionFaults faults() {
    if (faults == null) {
      faults = new SessionFaults(history);
    }
    return faults;
  }

  /** Whether every event that bounds a hold or a lease has a time. */
  static boolean canBeTimed(History history) {
    return IntStream.range(0, history.size())
        .filter(e -> history.type(e).isOperation() || history.type(e).isCrashOrRestart())
        .allMatch(event -> history.time(event) != History.ABSENT);
  }

  /**
   * When the hold's lease runs out, in nanoseconds, after its last successful renewal. It is {@link
   * Long#MAX_VALUE} if there is no lease. The calls of the hold must have times.
   */
  public long leaseEnd(Hold hold) {
    List<LeaseTerm> terms = terms(hold);
    return terms.get(terms.size() - 1).until();
  }

  /** The segments of all holds of the lock, by their start. */
  List<LeaseSegment> segments(LockLog lock) {
    List<LeaseSegment> all = new ArrayList<>();
    TreeSet<Long> ends = new TreeSet<>();
    lock.holds().stream().filter(lock::isExclusive).forEach(hold -> ends.add(endOf(hold)));
    for (Hold hold : lock.holds()) {
      List<LeaseTerm> terms = terms(hold);
      terms.set(0, afterWait(hold, terms.get(0), ends));
      all.addAll(split(hold, terms));
    }
    // At equal times, a hold that goes on comes before one that begins.
    Comparator<LeaseSegment> inOrder =
        Comparator.comparingLong(LeaseSegment::from)
            .thenComparingLong(segment -> history.time(segment.hold().grant()))
            .thenComparingLong(LeaseSegment::to);
    all.sort(inOrder);
    Set<Hold> afterExpiry = grantsAfterExpiry(lock, all);
    all.removeIf(segment -> afterExpiry.contains(segment.hold()));
    for (Hold hold : afterExpiry) {
      long granted = history.time(hold.grant());
      long until = until(granted, hold.grant());
      LeaseTerm term = new LeaseTerm(granted, granted, until, LeaseStatus.GRANTED_AFTER_EXPIRY);
      all.addAll(split(hold, List.of(term)));
    }
    all.sort(inOrder);
    // The sort is stable, so these stay ahead of their own holds.
    all.addAll(0, GrantsWithoutRoom.find(history, lock, all));
    all.sort(inOrder);
    return all;
  }

  /**
   * The promise of a grant, allowing for a wait. Counted from the call, a lease may be used up by
   * the time at which it is granted, and a service could then grant it twice with impunity. So a
   * client that waited out its lease, or waited for another's hold to end, is promised half a lease
   * from the grant, or until a fault strikes it. The other half allows for the grant's way to the
   * client.
   */
  private LeaseTerm afterWait(Hold hold, LeaseTerm term, NavigableSet<Long> endsOfHolds) {
    long granted = term.known();
    if (term.until() == LeaseSegment.NEVER) {
      return term;
    }
    long attempt = attemptTime(history, hold.grant(), term.called());
    long until = granted + (term.until() - attempt) / 2;
    boolean waited =
        term.until() <= granted || !endsOfHolds.subSet(attempt, false, granted, false).isEmpty();
    if (until <= term.until() || !waited) {
      return term;
    }
    AppliedFault fault = faults().first(history.processName(hold.grant()), attempt, until);
    until = fault == null ? until : SessionFaults.start(fault);
    return until <= Math.max(granted, term.until())
        ? term
        : new LeaseTerm(term.called(), granted, until, LeaseStatus.GRANTED_AFTER_WAIT);
  }

  /** When the attempt that this event answers was called, which is no earlier than its request. */
  static long attemptTime(History history, int answer, long requested) {
    return history.event(answer).extra().get(Event.ATTEMPT) instanceof Number time
        ? Math.min(Math.max(requested, time.longValue()), history.time(answer))
        : requested;
  }

  /**
   * The holds that were granted on a lease which the service had already ended. A grant that is
   * merely slow to arrive looks the same, unless the lock was promised to another client all the
   * way from the request to the refused renewal.
   */
  private Set<Hold> grantsAfterExpiry(LockLog lock, List<LeaseSegment> segments) {
    TreeMap<Long, Long> promisedUntil = new TreeMap<>();
    long furthest = Long.MIN_VALUE;
    for (LeaseSegment segment : segments) {
      if (segment.isPromised() && lock.isExclusive(segment.hold())) {
        furthest = Math.max(furthest, segment.to());
        promisedUntil.put(segment.from(), furthest);
      }
    }
    Set<Hold> found = new LinkedHashSet<>();
    for (Hold hold : lock.holds()) {
      Map.Entry<Long, Long> rival = promisedUntil.floorEntry(history.time(hold.request().invoke()));
      for (Operation renewal : renewalsOf(hold)) {
        if (rival != null
            && renewal.outcome() == Operation.Outcome.FAIL
            && renewal.end() < hold.grant()
            && history.time(renewal.end()) < rival.getValue()) {
          found.add(hold);
        }
      }
    }
    return found;
  }

  /** The promise of the grant, and that of each successful renewal. */
  private List<LeaseTerm> terms(Hold hold) {
    long granted = history.time(hold.grant());
    long called = history.time(hold.request().invoke());
    List<LeaseTerm> terms = new ArrayList<>();
    terms.add(new LeaseTerm(called, granted, until(called, hold.grant()), LeaseStatus.PROMISED));
    for (Operation renewal : renewalsOf(hold)) {
      if (renewal.isOk() && history.lease(renewal.end()) != History.ABSENT) {
        long asked = history.time(renewal.invoke());
        long known = Math.max(granted, history.time(renewal.end()));
        terms.add(new LeaseTerm(asked, known, until(asked, renewal.end()), LeaseStatus.PROMISED));
      }
    }
    return terms;
  }

  private long until(long called, int ok) {
    long lease = history.lease(ok);
    boolean endless =
        lease == History.ABSENT || (called > 0 && lease > LeaseSegment.NEVER - called);
    return endless ? LeaseSegment.NEVER : called + lease;
  }

  /** The renewals that were called from the request to the end of the hold. */
  private Collection<Operation> renewalsOf(Hold hold) {
    int process = history.process(hold.grant());
    TreeMap<Integer, Operation> own =
        renewals.getOrDefault(
            new LeaseHolder(process, hold.request().key()),
            renewals.get(new LeaseHolder(process, null)));
    int end = hold.isOpen() ? history.size() : hold.end();
    return own == null ? List.of() : own.subMap(hold.request().invoke(), end).values();
  }

  /** The hold's segments: for each term, the part before it expires and the part after. */
  private List<LeaseSegment> split(Hold hold, List<LeaseTerm> terms) {
    long start = history.time(hold.grant());
    long end = endOf(hold);
    boolean session = Event.SESSION.equals(history.value(hold.grant()));
    String holder = history.processName(hold.grant());
    LeaseStatus expired =
        Renewal.isRenewed(history, hold.grant())
                && faults().first(holder, terms.get(0).called(), end) == null
            ? LeaseStatus.NOT_RENEWED
            : LeaseStatus.EXPIRED;
    List<LeaseSegment> parts = new ArrayList<>();
    for (int i = 0; i < terms.size(); i++) {
      LeaseTerm term = terms.get(i);
      LeaseTerm next = i + 1 < terms.size() ? terms.get(i + 1) : null;
      if (next != null && next.known() == start) {
        continue;
      }
      long to = next == null ? end : Math.min(end, next.known());
      // A renewal that is on its way may already have made the lease shorter.
      long until = next == null ? term.until() : Math.min(term.until(), next.until());
      AppliedFault fault = session ? faults().first(holder, term.called(), until) : null;
      long expiry = fault == null ? until : SessionFaults.start(fault);
      LeaseStatus lapsed = fault == null ? expired : LeaseStatus.SESSION_LOST;
      if (start == end) {
        LeaseStatus status = start < expiry ? term.status() : lapsed;
        return List.of(new LeaseSegment(hold, start, end, status, expiry, fault));
      }
      long from = term.known();
      append(
          parts, new LeaseSegment(hold, from, Math.min(to, expiry), term.status(), expiry, null));
      append(parts, new LeaseSegment(hold, Math.max(from, expiry), to, lapsed, expiry, fault));
    }
    return parts;
  }

  private long endOf(Hold hold) {
    if (!hold.isOpen()) {
      return history.time(hold.end());
    }
    return analysis.mayLackEvents() ? lastSeen[history.process(hold.grant())] : endOfHistory;
  }

  private static void append(List<LeaseSegment> parts, LeaseSegment part) {
    if (part.from() >= part.to()) {
      return;
    }
    int last = parts.size() - 1;
    if (last >= 0 && part.isPromised() && parts.get(last).isPromised()) {
      long from = parts.get(last).from();
      parts.set(
          last, new LeaseSegment(part.hold(), from, part.to(), part.status(), part.expiry(), null));
    } else {
      parts.add(part);
    }
  }
}
