package dev.beforehand.harness.search;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunCounts;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import dev.beforehand.impl.Service;
import dev.beforehand.reports.story.SearchCoverage;
import dev.beforehand.reports.story.SearchCoverage.TimerUse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Counts what one run reached. It is done for every run of a search, so it takes one pass. */
final class CoverageCounter {
  // A mutable node's timer is named after its task and any length, and numbered if there are
  // several.
  private static final Pattern SERIAL = Pattern.compile(" #\\d+$");
  private static final Pattern NUMBER = Pattern.compile("\\d+(?!\\d* m?s$)");

  private final History history;
  private final boolean[] waiting;
  private final boolean[] holding;
  private final long[] askedAt;
  // For each process, its latest call.
  private final int[] calls;
  private int waiters;
  private int holders;
  private int mostWaiting;
  private boolean contended;
  private long grants;
  private long longestLease;

  private CoverageCounter(History history) {
    this.history = history;
    this.waiting = new boolean[history.processes().size()];
    this.holding = new boolean[waiting.length];
    this.calls = new int[waiting.length];
    this.askedAt = new long[waiting.length];
  }

  /**
   * The coverage of a run of a protocol that declares these kinds of message. If it declares none,
   * those that a simulated run sent count.
   */
  static SearchCoverage of(Run run, List<String> kinds) {
    History history = run.history();
    boolean countsAny = kinds.isEmpty() && run.schedule() != null;
    CoverageCounter calls = new CoverageCounter(history);
    RunCounts counts = run.counts();
    Map<String, Integer> sends = counts != null ? counts.sends() : new HashMap<>();
    for (int event = 0; event < history.size(); event++) {
      EventType type = history.type(event);
      if (type != EventType.SEND && type != EventType.RECEIVE && type != EventType.LOCAL) {
        calls.count(event, type);
      } else if (type == EventType.SEND && counts == null) {
        sends.merge(history.f(event), 1, Integer::sum);
      }
    }
    Map<String, Long> messages = new TreeMap<>();
    for (String kind : countsAny ? sends.keySet() : kinds) {
      if (!countsAny || !kind.equals(Event.APPLICATION)) {
        messages.put(kind, (long) sends.getOrDefault(kind, 0));
      }
    }
    Map<String, Long> faults = new TreeMap<>();
    Map<String, Long> longestFaults = new TreeMap<>();
    for (History.PlacedFault placed : history.faults()) {
      AppliedFault fault = placed.fault();
      faults.merge(fault.kind(), 1L, Long::sum);
      if (fault.time() != null && fault.until() != null && fault.until() > fault.time()) {
        longestFaults.merge(fault.kind(), fault.until() - fault.time(), Math::max);
      }
    }
    return new SearchCoverage(
        1,
        counts != null ? counts.events() : history.size(),
        calls.grants,
        calls.mostWaiting,
        faults,
        calls.contended ? 1 : 0,
        longestFaults,
        calls.longestLease,
        counts != null ? timers(counts) : Map.of(),
        messages);
  }

  private void count(int event, EventType type) {
    int process = history.process(event);
    String f = history.f(event);
    if (type.isOperation() && !Event.RELEASE.equals(f)) {
      boolean granted = type == EventType.OK;
      if (type == EventType.INVOKE) {
        calls[process] = event;
        contended = contended || (waiters + holders > 0 && hasRivals(process));
      }
      set(
          process,
          type == EventType.INVOKE,
          holding[process] || (granted && Event.ACQUIRE.equals(f)));
      if (granted) {
        grants++;
        if (history.lease(event) != History.ABSENT) {
          // A history counts a lease from the call, so it includes the wait.
          long lease = history.lease(event) - (history.time(event) - askedAt[process]);
          if (lease > longestLease && !isSkewed(process)) {
            longestLease = lease;
          }
        }
      } else if (type == EventType.INVOKE) {
        askedAt[process] = history.time(event);
      }
    } else if (type.isCrashOrRestart() || (type == EventType.INVOKE && Event.RELEASE.equals(f))) {
      set(process, false, false);
    }
  }

  /** A lease that is read off a clock which has jumped says nothing of the protocol's leases. */
  private boolean isSkewed(int process) {
    for (History.PlacedFault placed : history.faults()) {
      AppliedFault fault = placed.fault();
      if (fault.is(FaultKind.SKEW.name())
          && fault.targets().contains(history.processes().get(process))) {
        return true;
      }
    }
    return false;
  }

  /** Whether others wait or hold, and for a lock, so that the process's call cannot join them. */
  private boolean hasRivals(int process) {
    int call = calls[process];
    boolean ofLock = Event.ACQUIRE.equals(history.f(call));
    LockMode mode = LockMode.of(history, call);
    int permits = history.permits().ofLock(history.key(call));
    int sharing = 0;
    for (int other = 0; other < calls.length; other++) {
      if (other != process
          && (waiting[other] || holding[other])
          && (!ofLock || Objects.equals(history.key(calls[other]), history.key(call)))) {
        boolean shares =
            mode == null
                ? ofLock && permits > 0
                : mode == LockMode.SHARED && LockMode.of(history, calls[other]) == mode;
        if (!shares || ++sharing == permits) {
          return true;
        }
      }
    }
    return false;
  }

  private void set(int process, boolean waits, boolean holds) {
    waiters -= waiting[process] ? 1 : 0;
    holders -= holding[process] ? 1 : 0;
    waiting[process] = waits;
    holding[process] = holds;
    waiters += waits ? 1 : 0;
    holders += holds ? 1 : 0;
    mostWaiting = Math.max(mostWaiting, waiters);
  }

  private static Map<String, TimerUse> timers(RunCounts counts) {
    Map<String, TimerUse> timers = new TreeMap<>();
    for (RunCounts.TimerCount timer : counts.timers()) {
      timers.merge(
          family(timer.name()), new TimerUse(timer.longestNanos(), timer.fired()), TimerUse::plus);
    }
    return timers;
  }

  /** Timers that differ only in a number, such as retry-1 and retry-2, count as one. */
  private static String family(String timer) {
    return timer.chars().noneMatch(Character::isDigit)
        ? timer
        : NUMBER.matcher(SERIAL.matcher(timer).replaceFirst("")).replaceAll("#");
  }

  /** What the model checker reached. It counts nothing, so 1 stands for "at all". */
  static SearchCoverage ofExploration(
      Service<?, ?> protocol,
      Set<String> labelsSent,
      Set<String> timersSet,
      Set<String> timersFired) {
    Map<String, Long> messages = new TreeMap<>();
    MessageKinds.of(protocol)
        .forEach(kind -> messages.put(kind, labelsSent.contains(kind) ? 1L : 0L));
    Map<String, TimerUse> timers = new TreeMap<>();
    timersSet.forEach(name -> timers.put(family(name), new TimerUse(0, 0)));
    timersFired.forEach(name -> timers.put(family(name), new TimerUse(0, 1)));
    return new SearchCoverage(0, 0, 0, 0, Map.of(), 0, Map.of(), 0, timers, messages);
  }
}
