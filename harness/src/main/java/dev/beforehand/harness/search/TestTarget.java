package dev.beforehand.harness.search;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A subject with the properties that it is judged for: what a search, a shrinker and a replay
 * share.
 *
 * @param handlerLimit how long one call of a handler may take
 */
public record TestTarget(
    ProtocolUnderTest subject, List<Property> properties, Duration handlerLimit) {

  public List<String> propertyNames() {
    return properties.stream().map(Property::name).toList();
  }

  public Header header(@Nullable Long seed) {
    return subject.header(propertyNames(), seed);
  }

  public Result judge(History history) {
    return Checker.check(new Analysis(history), properties);
  }

  /**
   * This trial with the property first, so that its violation leads wherever several are listed.
   */
  public TestTarget withFirst(String property) {
    List<Property> sorted = new ArrayList<>(properties);
    sorted.sort(Comparator.comparing(any -> !any.name().equals(property)));
    return new TestTarget(subject, sorted, handlerLimit);
  }

  /** This trial with only the property. */
  TestTarget only(String property) {
    List<Property> one = properties.stream().filter(any -> any.name().equals(property)).toList();
    return new TestTarget(subject, one, handlerLimit);
  }

  /** A replay that records each change of state, for a report. */
  public ScheduleReplayer narratedReplay(int nodes) {
    return new ScheduleReplayer(subject.step(nodes), header(null), SimulationMode.NARRATED);
  }

  /** The run that {@code simulation} gives, or if a handler gets stuck, the run up to there. */
  public Run watch(Callable<Run> simulation) {
    try {
      return WatchedExecutor.watched(handlerLimit, simulation);
    } catch (WatchedExecutor.StuckHandlerException stuck) {
      return stuck.run;
    }
  }
}
