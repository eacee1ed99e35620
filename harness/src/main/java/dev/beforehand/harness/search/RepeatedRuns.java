package dev.beforehand.harness.search;

import dev.beforehand.checker.Phrases;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.nodes.NodeFactory;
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
  private static final int MAX_USES = 5;

  private RepeatedRuns() {}

  /**
   * If the runs differ, the first one up to the event that differs, as a failure of the handlers.
   * It has no schedule, since nothing could replay it.
   */
  static Optional<Run> difference(ProtocolUnderTest subject, Run first, Run second) {
    return difference(
        first, second, "the nodes are not deterministic: two runs of one seed", advice(subject));
  }

  private static String advice(ProtocolUnderTest subject) {
    if (!subject.traits().isThreaded()) {
      return "Look for the system's clock or random numbers, static fields, threads, and hash tables"
          + " whose keys have no hashCode of their own, or declare Traits.threaded()";
    }
    List<String> uses = ((NodeFactory<?>) subject.protocol()).uncontrolledUses();
    return (uses.isEmpty()
            ? "Look"
            : "The seed does not decide what follows from this: their code "
                + String.join("; ", uses.subList(0, Math.min(MAX_USES, uses.size())))
                + ". Look also")
        + " for mutable objects in the factory's fields, state that the JDK keeps, native code, and"
        + " hash tables whose keys are arrays or other objects of the JDK with no hashCode";
  }

  /** Likewise, with a message that says which runs these are and what to do. */
  static Optional<Run> difference(Run first, Run second, String runs, String advice) {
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
        "%s first differ at event %d, which is %s in one and %s in the other. %s"
            .formatted(runs, event + 1, describe(one, event), describe(other, event), advice);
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
