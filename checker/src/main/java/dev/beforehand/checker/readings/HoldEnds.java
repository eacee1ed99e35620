package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.leases.LeaseTimeline;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TimeParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/** The readings in which a hold ended earlier than a line of the log says. */
final class HoldEnds {
  static final String NEVER_RELEASED =
      "a hold that was never released ended with its lease, or when a fault killed its holder; record the release or crash, or give --properties single-grant to judge by the leases";
  static final String CALLED_EARLIER =
      "a call was made up to 20 ms, or one step of its clock, before its line; log each call as an invoke, before it is made";

  /** How long before its line a call that was not logged may have been made. */
  private static final long LATENCY = 20 * Durations.MILLISECOND;

  private HoldEnds() {}

  /** With each implied call as early as {@link #LATENCY} and its process's last event allow. */
  static Optional<History> withEarlierCalls(Analysis analysis) {
    History history = analysis.history();
    long latency = Math.max(LATENCY, HistoryOrigin.of(history).timeStep());
    return HistoryRewrites.of(
        history,
        id -> history.isImplied(id) && TimeParser.isDate(history.time(id)),
        (id, call) -> {
          int before = analysis.graph().previous(id);
          long earliest = before == History.NONE ? 0 : history.time(before);
          return call.copy().time(Math.max(earliest, history.time(id) - latency));
        });
  }

  /** The parts of the name of an event's process, if a mapping joined it of several. */
  private static List<String> parts(History history, int id) {
    List<String> paths =
        HistoryOrigin.of(history).mapping().fields().getOrDefault("process", List.of());
    return paths.size() > 1 ? List.of(history.processName(id).split("/", -1)) : List.of();
  }

  private static long moment(History history, int id) {
    return history.time(id) == History.ABSENT ? id : history.time(id);
  }

  /** With a release for each grant that has none, when its lease ended or its holder was killed. */
  static Optional<History> withMissingReleases(Analysis analysis) {
    History history = analysis.history();
    Map<String, TreeSet<Long>> kills = new HashMap<>();
    Map<String, Integer> lastUntimed = new HashMap<>();
    // When a process with this part in its name crashed or restarted.
    Map<String, TreeSet<Long>> downs = new HashMap<>();
    for (History.PlacedFault placed : history.faults()) {
      // Any fault may be a kill, unless it is of a message, or is a pause, or heals.
      AppliedFault fault = placed.fault();
      if (fault.isCrashOrRestart()
          || fault.is("kill")
          || (fault.message() == null && fault.until() == null && !fault.isPause())) {
        for (String name : fault.targets()) {
          kills
              .computeIfAbsent(name, any -> new TreeSet<>())
              .add(Objects.requireNonNullElse(fault.time(), Long.MAX_VALUE));
          lastUntimed.merge(name, fault.time() == null ? placed.position() : 0, Math::max);
        }
      }
    }
    for (int id = 0; id < history.size(); id++) {
      if (history.type(id).isCrashOrRestart()) {
        for (String part : parts(history, id)) {
          downs.computeIfAbsent(part, any -> new TreeSet<>()).add(moment(history, id));
        }
      }
    }
    LeaseTimeline leases = new LeaseTimeline(analysis);
    Map<Integer, List<Event>> added = new HashMap<>();
    for (Map.Entry<Operation, Integer> grant : LockUsage.unreleased(analysis).entrySet()) {
      int last = grant.getKey().end();
      String holder = history.processName(last);
      Long kill = kills.getOrDefault(holder, new TreeSet<>()).ceiling(history.time(last));
      kill = last < lastUntimed.getOrDefault(holder, 0) ? Long.valueOf(History.ABSENT) : kill;
      long end = leases.leaseEnd(new Hold(grant.getKey(), grant.getValue(), false, false));
      end = Math.min(end, Objects.requireNonNullElse(kill, Long.MAX_VALUE));
      for (String part : parts(history, last)) {
        // A host's line of a crash or restart is written later, and not by the thread that held.
        if (downs.getOrDefault(part, new TreeSet<>()).ceiling(moment(history, last)) != null) {
          end = history.time(last);
        }
      }
      int next = end == Long.MAX_VALUE ? grant.getValue() : analysis.graph().next(last);
      for (;
          next != grant.getValue()
              && history.time(next) != History.ABSENT
              && history.time(next) <= end;
          next = analysis.graph().next(next)) {
        last = next;
      }
      // A holder that goes on to write has not let go, and one that acquires again in time nests.
      boolean goesOn =
          next != History.NONE
              && (Event.WRITE.equalsIgnoreCase(history.f(next))
                  || (history.time(next) != History.ABSENT && history.time(next) <= end));
      if (end < Long.MAX_VALUE && !goesOn) {
        // No message tells of this end, and only a crash is then compared in real time.
        EventType type = history.hasMessages() ? EventType.CRASH : EventType.INVOKE;
        Event.Builder release = history.event(last).implies(holder, type);
        release.time(
            history.time(last) == History.ABSENT ? null : Math.max(end, history.time(last)));
        added
            .computeIfAbsent(last, id -> new ArrayList<>(List.of(history.event(id))))
            .add(release.f(Event.RELEASE).key(grant.getKey().key()).build());
      }
    }
    return added.isEmpty()
        ? Optional.empty()
        : Optional.of(history.replacing(id -> added.getOrDefault(id, List.of(history.event(id)))));
  }
}
