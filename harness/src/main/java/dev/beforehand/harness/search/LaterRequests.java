package dev.beforehand.harness.search;

import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps a heading true of its stories. In those, clients may ask again after the load, to tell
 * whether they are refused for ever or a permit is lost, or to make the workload's final calls.
 */
public final class LaterRequests {
  private LaterRequests() {}

  /** The outcome, with a heading that tells of such requests if a failure has any. */
  public static Outcome noteIn(Outcome outcome, SearchSpace space, Traits traits) {
    if (outcome.failures().stream()
        .allMatch(failure -> mostRequests(failure.history(), traits) <= space.mostRequests())) {
      return outcome;
    }
    String load = space.describeLoad();
    String heading =
        outcome.conditions().heading().replace(load, load + " and then more at the end");
    return new Outcome(
        outcome.conditions().describedAs(heading, List.of()),
        outcome.findings(),
        outcome.failures(),
        outcome.excuses(),
        outcome.coverage(),
        outcome.lastRun(),
        outcome.stats());
  }

  private static long mostRequests(History history, Traits traits) {
    Map<String, Long> requests =
        history.events().stream()
            .filter(event -> event.type() == EventType.INVOKE && !Event.RELEASE.equals(event.f()))
            .collect(Collectors.groupingBy(Event::process, Collectors.counting()));
    return IntStream.range(0, StepFunction.MAX_NODES)
        .mapToLong(
            process ->
                requests.getOrDefault(StepFunction.name(process), 0L)
                    - (traits.holdsAtStart(process) ? 1 : 0))
        .max()
        .orElse(0);
  }
}
