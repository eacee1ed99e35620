package dev.beforehand.harness.search;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.threads.LogCapture;
import dev.beforehand.threads.ProbeClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/**
 * Finds a node without threads that depends on the system's clock. That clock hardly moves during a
 * run, so two runs agree, and yet no timeout on it is ever tested. A copy of the node is therefore
 * run with a clock that races and with one that crawls. One that only logs the time does the same.
 */
final class SystemClockProbe {
  private static final Duration RACING_STEP = Duration.ofDays(1);
  private static final Duration CRAWLING_STEP = Duration.ofNanos(100);

  private SystemClockProbe() {}

  /** The run up to the first event that depends on the clock, as a failure of the handlers. */
  static Optional<Run> dependence(ProtocolUnderTest subject, Scenario scenario, Header header) {
    Simulator simulator;
    try {
      simulator = new Simulator(new StepFunction(copy(subject), subject.clock(), scenario.nodes()));
    } catch (RuntimeException | LinkageError e) {
      // Not every instance can be copied, and that is no fault of the node's.
      return Optional.empty();
    }
    ProbeClock racing = new ProbeClock(RACING_STEP);
    Run raced = run(simulator, racing, scenario, header);
    return racing
        .firstReading()
        .flatMap(
            reading ->
                RepeatedRuns.difference(
                    run(simulator, new ProbeClock(CRAWLING_STEP), scenario, header),
                    raced,
                    "the nodes depend on the system's clock%s, which is not simulated for them: runs in which it is slow and fast"
                        .formatted(location(reading)),
                    "Read Environment.clock(), or declare Traits.threaded()"));
  }

  private static Service<?, ?> copy(ProtocolUnderTest subject) {
    Object protocol = subject.protocol();
    return (Service<?, ?>)
        (subject.loadable()
            ? UserClassLoader.create(
                (Class<?>) ProbeClock.copyIn(protocol.getClass()), subject.parameters())
            : ProbeClock.copyIn(protocol));
  }

  private static Run run(Simulator simulator, ProbeClock clock, Scenario scenario, Header header) {
    return LogCapture.during(line -> {}, () -> clock.during(() -> simulator.run(scenario, header)));
  }

  private static String location(Throwable reading) {
    reading.setStackTrace(
        Arrays.stream(reading.getStackTrace())
            .filter(frame -> !frame.getClassName().startsWith(ProbeClock.class.getName()))
            .toArray(StackTraceElement[]::new));
    return StepFunction.sourceLocation(reading);
  }
}
