package dev.beforehand.harness.search;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The scenario of each seed of a search, and how many seeds it tries by default. Thread-safe. */
public final class SearchSpace {
  /** How many runs a simulated search of the default size tries. Longer runs get fewer. */
  public static final int DEFAULT_RUNS = 3000;

  private static final int DEFAULT_RUNS_OF_A_PLAN = 50;
  private static final int DEFAULT_REAL_RUNS = 20;

  /**
   * What the user asked for.
   *
   * @param requests how often each process requests, if the user said
   * @param plan the faults of every run, if they are not to be drawn
   * @param crashes the most processes that crash for good
   * @param simulated whether the runs are made in the simulator
   */
  public record Settings(
      int nodes,
      @Nullable Integer requests,
      Set<FaultKind> faults,
      @Nullable List<Fault> plan,
      int crashes,
      boolean simulated) {}

  private final Settings settings;
  private final ScenarioGenerator generator;

  /** Checks the settings. No handler is called until a scenario is asked for. */
  public SearchSpace(ProtocolUnderTest subject, Settings settings, Duration handlerLimit) {
    this.settings = settings;
    int own = subject.traits().requests();
    Integer given = settings.requests();
    int requests = given != null ? given : own == Traits.UNBOUNDED ? Traits.lock().requests() : own;
    this.generator =
        new ScenarioGenerator(
            settings.nodes(),
            requests,
            settings.plan() == null ? settings.faults() : Set.of(),
            settings.crashes());
  }

  /** The scenario of a seed, which rests on nothing but the protocol, the settings and the seed. */
  public Scenario scenario(long seed) {
    List<Fault> plan = settings.plan();
    return plan == null ? generator.generate(seed) : generator.generate(seed).withPlan(plan);
  }

  /** How many seeds to try if the user does not say. */
  public long defaultRuns() {
    if (!settings.simulated()) {
      return DEFAULT_REAL_RUNS;
    }
    long most = settings.plan() != null ? DEFAULT_RUNS_OF_A_PLAN : DEFAULT_RUNS;
    return Math.max(1, Math.min(most, 500_000 / weight()));
  }

  /** How many runs make one task for a thread. */
  public int batch() {
    return settings.simulated() ? (int) Math.max(1, 2000 / weight()) : 1;
  }

  /** The load in words, such as "3 requests each". */
  public String describeLoad() {
    return TextFormat.count(generator.requests(), "request") + " each";
  }

  /** About how many messages a run has, up to a factor. */
  private long weight() {
    return (long) settings.nodes() * settings.nodes() * generator.requests();
  }
}
