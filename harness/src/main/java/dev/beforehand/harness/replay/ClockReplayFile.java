package dev.beforehand.harness.replay;

import static dev.beforehand.histories.util.Durations.DAY;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.beforehand.faults.clocks.ClockPlan;
import dev.beforehand.faults.clocks.ClockStep;
import dev.beforehand.harness.output.SavedNames;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of a clock's replay file, format 1. These records are the format. It holds the steps
 * themselves, so it outlives any change to how they are drawn.
 *
 * @param properties those that were judged, the violated one first
 * @param seed decides the order and ids of threads, and the library's random numbers
 * @param start the time at the start, in nanoseconds since 1970
 */
@JsonPropertyOrder(ClockReplayFile.MARK)
public record ClockReplayFile(
    @JsonProperty(MARK) int version,
    String clock,
    int nodes,
    List<String> properties,
    long seed,
    long start,
    List<SavedStep> steps) {
  static final String MARK = "beforehand-clock-replay";

  private static final int VERSION = 1;
  // Limits far above any drawn plan, within which no sum of times overflows.
  private static final int MAX_STEPS = 200;
  private static final long MAX_CALLS = 1L << 22;
  private static final long MAX_CONTENDED_CALLS = 32;
  private static final long MAX_NANOS = 250 * DAY;
  private static final long LATEST_START = 1L << 62;

  private static final Map<String, ClockStep.Kind> KINDS =
      Map.ofEntries(
          Map.entry("stamp", ClockStep.Kind.STAMP),
          Map.entry("send", ClockStep.Kind.SEND),
          Map.entry("receive", ClockStep.Kind.RECEIVE),
          Map.entry("receive-oldest", ClockStep.Kind.RECEIVE_OLDEST),
          Map.entry("contend", ClockStep.Kind.CONTEND),
          Map.entry("race", ClockStep.Kind.RACE),
          Map.entry("receive-race", ClockStep.Kind.RECEIVE_RACE),
          Map.entry("wait", ClockStep.Kind.WAIT),
          Map.entry("set-clock", ClockStep.Kind.SET_CLOCK),
          Map.entry("stand-still", ClockStep.Kind.STAND_STILL),
          Map.entry("restart", ClockStep.Kind.RESTART));

  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  record SavedStep(String kind, int process, int peer, long amount) {
    boolean isWhole(int nodes) {
      ClockStep.Kind known = SavedNames.lookUp(KINDS, kind);
      return known != null
          && Math.min(process, peer) >= 0
          && Math.max(process, peer) < nodes
          && amount >= (known == ClockStep.Kind.SET_CLOCK ? -MAX_NANOS : 1)
          && amount
              <= (known.isTimed()
                  ? MAX_NANOS
                  : known == ClockStep.Kind.SEND
                      ? 1
                      : known == ClockStep.Kind.CONTEND ? MAX_CONTENDED_CALLS : MAX_CALLS);
    }
  }

  public static ClockReplayFile of(
      String clock, int nodes, List<String> properties, ClockPlan plan) {
    List<SavedStep> steps =
        plan.steps().stream()
            .map(
                step ->
                    new SavedStep(
                        SavedNames.nameOf(KINDS, step.kind()),
                        step.process(),
                        step.peer(),
                        step.amount()))
            .toList();
    return new ClockReplayFile(
        VERSION, clock, nodes, properties, plan.seed(), plan.startNanos(), steps);
  }

  public ClockPlan toPlan() {
    return new ClockPlan(
        seed,
        start,
        steps.stream()
            .map(
                step ->
                    new ClockStep(
                        requireNonNull(SavedNames.lookUp(KINDS, step.kind)),
                        step.process,
                        step.peer,
                        step.amount))
            .toList());
  }

  /** What is wrong with a file that was read. Jackson leaves a missing field null. */
  @Nullable String problem() {
    if (version != VERSION) {
      return version == 0
          ? "not a clock's replay file: it has no \"" + MARK + "\" version"
          : "this release reads clocks' replay format " + VERSION + ", not " + version;
    }
    if (Stream.of(clock, properties, steps).anyMatch(Objects::isNull)
        || properties.contains(null)) {
      return "it needs \"clock\", \"properties\" and \"steps\"";
    }
    if (nodes < 1
        || nodes > StepFunction.MAX_NODES
        || start <= 0
        || start > LATEST_START
        || steps.size() > MAX_STEPS) {
      return "it needs \"nodes\" and \"start\" within their ranges, and at most "
          + MAX_STEPS
          + " steps";
    }
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) == null || !steps.get(i).isWhole(nodes)) {
        return "step " + (i + 1) + " lacks a field, or has one that is unknown or out of range";
      }
    }
    return null;
  }
}
