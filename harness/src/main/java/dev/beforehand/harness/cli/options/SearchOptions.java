package dev.beforehand.harness.cli.options;

import dev.beforehand.harness.AbstractNodeExperiment;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.clocks.ClockExperiment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that size a search. */
public final class SearchOptions {
  @Option(names = "--nodes", paramLabel = "N", description = "The number of processes (default 3).")
  private @Nullable Integer nodes;

  @Option(
      names = "--requests",
      paramLabel = "R",
      description = "How often each process requests (default: the protocol's own, or 1 to 30).")
  private @Nullable Integer requests;

  @Option(
      names = "--crashes",
      paramLabel = "N",
      description = "The most processes that crash (default ${DEFAULT-VALUE}).")
  private int crashes = 1;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "The first seed (default ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Option(
      names = "--runs",
      paramLabel = "K",
      description =
          "How many seeds to try (default "
              + Experiment.DEFAULT_RUNS
              + " for a small protocol; more if it recovers from faults, fewer for long or real runs).")
  private @Nullable Long runs;

  @Option(
      names = "--threads",
      paramLabel = "T",
      description = "How many threads search (default: all cores).")
  private @Nullable Integer threads;

  @Option(names = "--no-shrink", description = "Report failures as they were found.")
  private boolean noShrink;

  @Option(
      names = "--always-report",
      description = "Write a page for a search that finds nothing too.")
  private boolean alwaysReport;

  <E extends AbstractNodeExperiment<E>> E applyShared(E experiment) {
    Optional.ofNullable(nodes).ifPresent(experiment::nodes);
    Optional.ofNullable(runs).ifPresent(experiment::runs);
    return experiment.crashes(crashes).seed(seed).alwaysReport(alwaysReport);
  }

  ClockExperiment apply(ClockExperiment experiment) {
    return applyShared(experiment).shrink(!noShrink);
  }

  public Experiment apply(Experiment experiment) {
    Optional.ofNullable(requests).ifPresent(experiment::requests);
    Optional.ofNullable(threads).ifPresent(experiment::threads);
    return applyShared(experiment).shrink(!noShrink);
  }
}
