package dev.beforehand.harness.services;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.services.ElectionClient;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.faults.services.elections.ElectionCaseRunner;
import dev.beforehand.faults.services.elections.ElectionPlanRunner;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A leader election through its real library. It judges {@code single-leader}, with the length of
 * any overlap, and {@code eventual-leader}: each candidate can lead again once the faults have
 * healed, also after it has stopped and started.
 *
 * <pre>{@code
 * ElectionExperiment.of("latch", CuratorElection::new, "localhost:2181").explore().assertHolds();
 * }</pre>
 */
public final class ElectionExperiment extends ServiceExperiment<ElectionExperiment, ServiceReport> {
  private ElectionExperiment(
      String name,
      ElectionClient.Connector connector,
      ServerCluster.@Nullable Layout cluster,
      String... servers) {
    super(name, new ElectionSubject(connector), cluster, servers);
  }

  /**
   * An experiment on servers that are running.
   *
   * @param name what to call the election in reports and in the names of their files
   * @param servers each as {@code host:port}
   */
  public static ElectionExperiment of(
      String name, ElectionClient.Connector connector, String... servers) {
    return new ElectionExperiment(name, connector, null, servers);
  }

  /** An experiment on a cluster that the harness starts. */
  public static ElectionExperiment of(
      String name, ElectionClient.Connector connector, ServerCluster.Layout cluster) {
    return new ElectionExperiment(name, connector, cluster);
  }

  private record ElectionSubject(ElectionClient.Connector connector)
      implements ServiceSubject<ServiceReport> {
    @Override
    public String kind() {
      return "election";
    }

    /** A third of it is a leader's usual margin for stepping down. */
    @Override
    public Duration usualLease(ServiceSubject.Mode mode) {
      return Duration.ofSeconds(3);
    }

    @Override
    public Set<FaultKind> faultKinds() {
      return ElectionPlanRunner.SUPPORTED;
    }

    @Override
    public PropertySelection properties(ServiceSubject.Mode mode, Map<String, Property> own) {
      return PropertySelection.of(List.of(Checker.SINGLE_LEADER, Checker.EVENTUAL_LEADER));
    }

    @Override
    public CaseRunner<?> caseRunner(ServiceSettings settings) {
      return new ElectionCaseRunner(connector, settings);
    }

    @Override
    public PlanRunner<?> planRunner(
        ServiceSettings settings, Set<FaultKind> faults, Script.@Nullable Steps script) {
      return new ElectionPlanRunner(connector, settings, faults);
    }

    @Override
    public String describe(ServiceSettings settings, ServiceSubject.Mode mode) {
      return "%d candidates, lease %s"
          .formatted(
              mode == ServiceSubject.Mode.PLANS ? settings.clients() : 2,
              Durations.format(settings.lease().toNanos()));
    }

    @Override
    public List<String> limits() {
      return List.of(
          "Not tried: a leader whose process stalls. No election can keep that one from leading beside its successor.");
    }

    @Override
    public ServiceReport report(ServiceReport common) {
      return common;
    }
  }
}
