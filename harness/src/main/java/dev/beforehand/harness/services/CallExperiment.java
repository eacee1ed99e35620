package dev.beforehand.harness.services;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.faults.services.calls.CallCaseRunner;
import dev.beforehand.faults.services.calls.CallPlanRunner;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.workloads.catalog.WorkloadCatalog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Any call through a real driver. With no workload, {@link #explore} judges {@code same-as-uncut}:
 * a call that returns has the result and effect of one with no fault, and one that throws has that
 * effect or none. With a workload, cuts and random faults are judged by its properties.
 *
 * <pre>{@code
 * CallExperiment.of("incr", setup -> {
 *   JedisPooled redis = new JedisPooled(setup.server().host(), setup.server().port());
 *   return CallClient.of(redis::incr, redis::get, redis);
 * }, "localhost:6379").explore().assertHolds();
 * }</pre>
 */
public final class CallExperiment extends ServiceExperiment<CallExperiment, ServiceReport> {
  private final CallSubject subject;

  private CallExperiment(
      String name, CallSubject subject, ServerCluster.@Nullable Layout cluster, String... servers) {
    super(name, subject, cluster, servers);
    this.subject = subject;
  }

  /**
   * An experiment on servers that are running.
   *
   * @param name what to call the service in reports and in the names of their files
   * @param servers each as {@code host:port}
   */
  public static CallExperiment of(String name, CallClient.Connector connector, String... servers) {
    return new CallExperiment(name, new CallSubject(connector), null, servers);
  }

  /** An experiment on a cluster that the harness starts. */
  public static CallExperiment of(
      String name, CallClient.Connector connector, ServerCluster.Layout cluster) {
    return new CallExperiment(name, new CallSubject(connector), cluster);
  }

  /** What the clients call, in place of one call with no model. Random faults need a workload. */
  public CallExperiment workload(Workload<?> calls) {
    subject.workload = calls;
    return this;
  }

  /** Likewise, by the name of a built-in one, such as {@code counter} or {@code register}. */
  public CallExperiment workload(String name) {
    return workload(new UserClassLoader(List.of()).workload(name));
  }

  @Override
  protected Workload<?> workload() {
    return Objects.requireNonNullElse(subject.workload, super.workload());
  }

  private static final class CallSubject implements ServiceSubject<ServiceReport> {
    private final CallClient.Connector connector;
    private @Nullable Workload<?> workload;

    CallSubject(CallClient.Connector connector) {
      this.connector = connector;
    }

    @Override
    public String kind() {
      return "service";
    }

    @Override
    public Duration usualLease(ServiceSubject.Mode mode) {
      return Duration.ofSeconds(mode == ServiceSubject.Mode.PLANS ? 2 : 1);
    }

    @Override
    public PropertySelection properties(ServiceSubject.Mode mode, Map<String, Property> own) {
      return workload == null
          ? PropertySelection.of(List.of(Checker.SAME_AS_UNCUT))
          : PropertySelection.ofWorkload(Traits.of(workload).withoutClock(), own);
    }

    @Override
    public CaseRunner<?> caseRunner(ServiceSettings settings) {
      return new CallCaseRunner(connector, workload, settings);
    }

    @Override
    public PlanRunner<?> planRunner(
        ServiceSettings settings, Set<FaultKind> faults, Script.@Nullable Steps script) {
      if (workload == null) {
        throw new InputException(
            "a call with no workload is tested by explore() or exploreFailover(); random faults need a workload, such as counter");
      }
      return new CallPlanRunner(connector, workload, settings, faults);
    }

    @Override
    public String describe(ServiceSettings settings, ServiceSubject.Mode mode) {
      return (workload == null ? "one call" : "workload " + WorkloadCatalog.nameOf(workload))
          + (mode == ServiceSubject.Mode.PLANS ? ", " + settings.clients() + " clients" : "");
    }

    @Override
    public ServiceReport report(ServiceReport common) {
      return common;
    }
  }
}
