package dev.beforehand.harness;

import dev.beforehand.harness.search.Cluster;
import dev.beforehand.harness.search.ProtocolSearch;

/** Opens the search of an {@link Experiment} to a cluster, which is no part of the API. */
public final class ClusterAdapter {
  private ClusterAdapter() {}

  /** Leaves the runs of the experiment to this cluster. */
  public static void searchOn(Cluster cluster, Experiment experiment) {
    experiment.cluster(cluster);
  }

  /** The simulated search of the experiment, for an executor to make ranges of. */
  public static ProtocolSearch searchOf(Experiment experiment) {
    return experiment.simulatedSearch();
  }
}
