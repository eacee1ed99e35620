package dev.beforehand.benchmarks;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.step.StepFunction;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The same runs of Lamport's mutex under delays: simulated, also checked, and as a search. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 1,
    jvmArgs = {"-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"})
public class SearchBenchmark {
  private static final int RUNS = 10_000;
  private static final int NODES = 5;

  private final Simulator simulator =
      new Simulator(new StepFunction(new LamportMutex(), new LamportClock(), NODES));
  private final ScenarioGenerator scenarios =
      new ScenarioGenerator(NODES, 3, Set.of(FaultKind.DELAY), 1);
  private final Header header =
      new Header(new LamportMutex().traits().properties(), false, Map.of());

  /** Returns the number of events. */
  @Benchmark
  public long simulate() {
    long events = 0;
    for (int seed = 1; seed <= RUNS; seed++) {
      events += history(seed).size();
    }
    return events;
  }

  @Benchmark
  public long simulateAndCheck() {
    long held = 0;
    for (int seed = 1; seed <= RUNS; seed++) {
      held += Checker.check(history(seed)).verdict() == Verdict.HOLDS ? 1 : 0;
    }
    return held;
  }

  @Benchmark
  public Outcome searchOnOneThread() {
    return search(1);
  }

  @Benchmark
  public Outcome searchOnTwoThreads() {
    return search(2);
  }

  private History history(int seed) {
    return simulator.run(scenarios.generate(seed), header).history();
  }

  private static Outcome search(int threads) {
    return Beforehand.test("lamport")
        .nodes(NODES)
        .faults("delay")
        .runs(RUNS)
        .threads(threads)
        .search();
  }
}
