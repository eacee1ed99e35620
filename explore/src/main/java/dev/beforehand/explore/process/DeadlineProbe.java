package dev.beforehand.explore.process;

import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.step.ProtocolException;
import dev.beforehand.impl.step.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.LongFunction;
import java.util.regex.Pattern;

/**
 * Finds durations that handlers compare the time with, and that no timer shows. It runs a step ever
 * later, and looks for the moment from which it does something else. Thread-safe.
 */
public final class DeadlineProbe {
  private static final long LATEST = Duration.ofHours(16).toNanos();
  private static final long PRECISION = Duration.ofMillis(1).toNanos();

  // A step that has more outcomes, or a last one for fewer doublings of its lateness, is taken to
  // follow the time itself and no deadline.
  private static final int MAX_OUTCOMES = 3;
  private static final int LASTING_DOUBLINGS = 4;

  // Times have many digits. The ids and counters of a short run have one.
  private static final Pattern TIMES = Pattern.compile("\\d[\\d.]+");

  private final long least;
  private final LongAccumulator longest = new LongAccumulator(Math::max, 0);

  /** A probe for deadlines that lie more than this many nanoseconds after a step. */
  public DeadlineProbe(long least) {
    this.least = least;
  }

  /**
   * The longest time to a deadline, in whole milliseconds as nanoseconds, or 0 if none was found.
   */
  public long longest() {
    return longest.get();
  }

  /** Probes one step, which the function runs so many nanoseconds late. */
  void probe(LongFunction<Step> step) {
    String last = outcome(step, LATEST);
    if (least >= LATEST || outcome(step, least).equals(last)) {
      return;
    }
    List<String> outcomes = new ArrayList<>();
    long before = least;
    for (long late = least; late < LATEST; late *= 2) {
      String outcome = outcome(step, late);
      if (outcomes.isEmpty() || !outcome.equals(outcomes.get(outcomes.size() - 1))) {
        outcomes.add(outcome);
      }
      before = outcome.equals(last) ? before : late;
    }
    if (outcomes.size() > MAX_OUTCOMES || before > LATEST >> LASTING_DOUBLINGS) {
      return;
    }
    long low = before / PRECISION;
    long high = 2 * before / PRECISION + 1;
    while (high - low > 1) {
      long middle = (low + high) / 2;
      // The extra nanosecond gives a deadline the same length whether or not it is inclusive.
      if (outcome(step, middle * PRECISION + 1).equals(last)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    longest.accumulate(high * PRECISION);
  }

  /** What the step does, but for the times that it stores or sends. */
  private static String outcome(LongFunction<Step> step, long late) {
    try {
      Step made = step.apply(late);
      String text = PlainValues.json(made.next().state()) + PlainValues.printed(made.effects());
      return TIMES.matcher(text).replaceAll("#");
    } catch (ProtocolException e) {
      return "fails";
    }
  }
}
