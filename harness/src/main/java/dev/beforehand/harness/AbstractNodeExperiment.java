package dev.beforehand.harness;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a test whose nodes Beforehand starts itself: those of a protocol or a program.
 *
 * @param <E> the kind of experiment
 */
public abstract class AbstractNodeExperiment<E extends AbstractNodeExperiment<E>>
    extends AbstractExperiment<E, Report> {
  protected int nodes = 3;
  protected int crashes = 1;
  protected @Nullable List<Fault> plan;
  protected boolean alwaysReport;
  protected LongConsumer progress = done -> {};
  boolean nodesGiven;

  /** Whether all faults were asked for, beside those that were named. */
  protected boolean allFaults;

  /** The number of nodes, not counting any {@code Traits.clients}. The default is 3. */
  public E nodes(int count) {
    nodes = count;
    nodesGiven = true;
    return self();
  }

  /**
   * The kinds of fault that each run's plan is drawn from, such as {@code "loss"}. {@code "all"} is
   * each one of the runtime that breaks none of the protocol's assumptions.
   */
  public E faults(String... names) {
    faults = supported(FaultKind.parse(List.of(names), Set.of()));
    allFaults = Stream.of(names).anyMatch(FaultKind::isAll);
    plan = null;
    return self();
  }

  /** One fault plan for all runs, in place of {@link #faults}. Seeds still vary the rest. */
  public E plan(List<Fault> faultsOfEachRun) {
    faults =
        supported(
            faultsOfEachRun.stream()
                .map(Fault::kind)
                .collect(Collectors.toCollection(TreeSet::new)));
    plan = List.copyOf(faultsOfEachRun);
    allFaults = false;
    return self();
  }

  /** The most nodes that the fault {@code crash} stops in one run. The default is 1. */
  public E crashes(int count) {
    crashes = count;
    return self();
  }

  /** Whether a test that finds nothing gets a page too. The default is false. */
  public E alwaysReport(boolean enabled) {
    alwaysReport = enabled;
    return self();
  }

  /** Hears now and then how many runs are done. */
  public E onProgress(LongConsumer listener) {
    progress = listener;
    return self();
  }

  /** How many runs it makes at most. With only a limit of time, that is more than it can make. */
  public abstract long plannedRuns();

  /** Returns these kinds of fault, or refuses one that this kind of test cannot apply. */
  protected Set<FaultKind> supported(Set<FaultKind> kinds) {
    return kinds;
  }

  /** What is unusual about the faults, each part after a comma, to go in a list of settings. */
  protected String describeFaults() {
    return (crashes > 1 ? ", up to " + crashes + " crashes" : "")
        + (plan != null ? ", a given plan" : "");
  }
}
