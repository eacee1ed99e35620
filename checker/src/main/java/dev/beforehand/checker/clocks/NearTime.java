package dev.beforehand.checker.clocks;

import static dev.beforehand.histories.util.Durations.MILLISECOND;
import static dev.beforehand.histories.util.Durations.SECOND;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Durations;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The property {@code near-time}: the time that a stamp tells is near to what some physical clock
 * shows, or would show if it had kept an earlier setting.
 */
public final class NearTime extends BuiltInProperty {
  // Well above the ranges that clocks reserve, and the age of a cached time.
  private static final long TOLERANCE_NANOS = 60 * SECOND;
  // A clock with no counter keeps its stamps apart by borrowing time.
  private static final long BORROWED_PER_STAMP_NANOS = MILLISECOND;

  public NearTime() {
    super(
        "near-time",
        "The time in a stamp is within a minute of the fastest and slowest physical clocks so far",
        Event.STAMP,
        Monotonic.GENERATE);
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    History history = analysis.history();
    return IntStream.range(0, history.size())
        .anyMatch(event -> history.extra(event).containsKey(StampFields.STAMP_TIME));
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Map<Integer, Integer> calls = new HashMap<>();
    analysis.operations().forEach(call -> calls.put(call.end(), call.invoke()));
    int[] events = IntStream.range(0, history.size()).toArray();
    IntArrays.mergeSort(events, (a, b) -> Long.compare(history.time(a), history.time(b)));
    FindingBuilder findings = new FindingBuilder();
    // How far any clock has been off. Doubles cannot overflow, and are exact to a microsecond.
    double fastest = 0;
    double slowest = 0;
    double stamps = 0;
    for (int event : events) {
      Long told = StampTimes.told(history, event).orElse(null);
      long time = history.time(event);
      long called = history.time(calls.getOrDefault(event, event));
      if (time == History.ABSENT || called == History.ABSENT) {
        if (told != null) {
          findings.doubt("the stamp at " + history.location(event) + " lacks a \"time\"");
          stamps++;
        }
        continue;
      }
      double offset = (double) StampTimes.physical(history, event).orElse(time) - (double) time;
      fastest = Math.max(fastest, offset);
      slowest = Math.min(slowest, offset);
      if (told != null) {
        stamps += 1 + (double) StampFields.folded(history, event);
        double ahead = (double) told - (double) time - fastest;
        double behind = (double) called + slowest - (double) told;
        if (ahead > TOLERANCE_NANOS + stamps * BORROWED_PER_STAMP_NANOS) {
          findings.violation(() -> violation(history, event, told, ahead, "ahead of"));
        } else if (behind > TOLERANCE_NANOS && history.type(event) != EventType.RECEIVE) {
          // A clock need not read the time to merge a stamp.
          findings.violation(() -> violation(history, event, told, behind, "behind"));
        }
      }
    }
    return stamps == 0 ? Finding.untested("no stamp tells a time") : findings.build();
  }

  private Violation violation(History history, int event, long told, double by, String side) {
    String summary =
        "%s was given a stamp that tells the time %s, which is %s %s every physical clock"
            .formatted(
                Phrases.who(history, event),
                Instant.EPOCH.plusNanos(told),
                Durations.format((long) by),
                side);
    return new Violation(name(), summary, new Witness.Events(List.of(event)));
  }
}
