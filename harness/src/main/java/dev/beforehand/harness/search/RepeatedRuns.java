package dev.beforehand.harness.search;

import dev.beforehand.checker.Phrases;
import dev.beforehand.faults.run.Run;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.PlainValues;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds nondeterminism in mutable nodes. Their steps cannot be taken twice, so two whole runs of
 * one seed are compared.
 */
final class RepeatedRuns {
  private static final int MAX_VALUE_LENGTH = 200;

  private RepeatedRuns() {}

  /**
   * If the runs differ, the first one up to the event that differs, as a failure of the handlers.
   * It has no schedule, since nothing could replay it.
   */
  static Optional<Run> difference(Run first, Run second) {
    History one = first.history();
    History other = second.history();
    if (one.ending().error() != null && other.ending().error() != null) {
      return Optional.empty();
    }
    int event = 0;
    while (event < Math.min(one.size(), other.size())
        && essence(one.event(event)).equals(essence(other.event(event)))) {
      event++;
    }
    if (event == one.size() && event == other.size()) {
      return Optional.empty();
    }
    String error =
        ("the nodes are not deterministic: two runs of one seed first differ at event %d, which is %s in one"
                + " and %s in the other. Look for the system's clock or random numbers, static fields,"
                + " threads, and hash tables whose keys have no hashCode of their own")
            .formatted(event + 1, describe(one, event), describe(other, event));
    return Optional.of(new Run(upTo(one, event).end(Ending.failed(error)).build(), null, null));
  }

  /** An event without the state, which only some runs record. */
  private static List<@Nullable Object> essence(Event event) {
    return Arrays.asList(
        event.process(),
        event.type(),
        event.time(),
        event.f(),
        event.key(),
        event.message(),
        event.to(),
        PlainValues.plain(event.value()));
  }

  private static String describe(History history, int event) {
    if (event == history.size()) {
      String error = history.ending().error();
      return error == null ? "the end of the run" : "a failure (" + error + ")";
    }
    Object value = history.value(event);
    String json = value == null ? "" : " " + PlainValues.json(value);
    return Phrases.event(history, event)
        + (json.length() > MAX_VALUE_LENGTH ? json.substring(0, MAX_VALUE_LENGTH) + "..." : json)
        + (history.to(event).isEmpty() ? "" : " to " + String.join(", ", history.to(event)))
        + " at "
        + Durations.format(history.time(event));
  }

  private static HistoryBuilder upTo(History history, int last) {
    HistoryBuilder beginning = History.builder().header(history.header());
    history.events().stream().limit(last + 1L).forEach(beginning::add);
    history.faults().stream()
        .filter(placed -> placed.position() <= last)
        .forEach(placed -> beginning.fault(placed.fault(), placed.position()));
    return beginning;
  }
}
