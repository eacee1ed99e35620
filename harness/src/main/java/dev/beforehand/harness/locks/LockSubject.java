package dev.beforehand.harness.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockShape;
import dev.beforehand.faults.locks.cuts.LockCaseRunner;
import dev.beforehand.faults.locks.runner.LockPlanRunner;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.runner.RecordedRun;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.services.ServiceReport;
import dev.beforehand.harness.services.ServiceSubject;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Permits;
import dev.beforehand.histories.util.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The settings, properties and records that only the test of a lock has. */
final class LockSubject implements ServiceSubject<LockReport> {
  private final LockClient.Connector connector;
  private final List<LockReport.Run> made = new ArrayList<>();
  LockShape shape = LockShape.MUTEX;
  Duration hold = Duration.ofMillis(20);
  int grants = 100;
  boolean fenced;

  LockSubject(LockClient.Connector connector) {
    this.connector = connector;
  }

  @Override
  public String kind() {
    return "lock";
  }

  @Override
  public Duration usualLease(ServiceSubject.Mode mode) {
    return Duration.ofSeconds(
        switch (mode) {
          case CUTS -> 1;
          case PLANS -> 2;
          case FAILOVERS -> 20;
        });
  }

  @Override
  public Duration usualPatience(Duration lease) {
    return lease.plus(hold).multipliedBy(5);
  }

  @Override
  public int usualClients() {
    return shape.names() * (shape.permits() + 2);
  }

  @Override
  public PropertySelection properties(ServiceSubject.Mode mode, Map<String, Property> own) {
    List<Property> usual =
        new ArrayList<>(
            List.of(
                Checker.SINGLE_GRANT,
                Checker.WITHIN_LEASE,
                Checker.NO_LOST_UPDATE,
                Checker.PROGRESS));
    if (mode != ServiceSubject.Mode.PLANS) {
      // A client that is cut off outlives any lease.
      usual.remove(Checker.WITHIN_LEASE);
    }
    if (shape.permits() > 1) {
      usual.remove(Checker.NO_LOST_UPDATE);
    }
    PropertySelection selection = PropertySelection.of(usual).withOptional(Checker.FENCING);
    return mode == ServiceSubject.Mode.FAILOVERS
        ? selection
        : selection.withOptional(Checker.RENEWAL);
  }

  @Override
  public CaseRunner<?> caseRunner(ServiceSettings settings) {
    made.clear();
    return new LockCaseRunner(settings(settings));
  }

  @Override
  public PlanRunner<?> planRunner(
      ServiceSettings settings, Set<FaultKind> faults, Script.@Nullable Steps script) {
    made.clear();
    return new LockPlanRunner(settings(settings), faults, script);
  }

  private LockRunSettings settings(ServiceSettings service) {
    return new LockRunSettings(connector, service, shape, hold, grants, fenced);
  }

  @Override
  public String describe(ServiceSettings settings, ServiceSubject.Mode mode) {
    String permits = shape.permits() > 1 ? shape.permits() + " permits, " : "";
    String lease = "lease " + Durations.format(settings.lease().toNanos());
    String resource = fenced ? "a fenced resource" : "an unfenced resource";
    return mode != ServiceSubject.Mode.PLANS
        ? permits + lease + ", " + resource
        : "%s%s%d clients, %s, holds up to %s, %s"
            .formatted(
                shape.names() > 1 ? shape.names() + " names, " : "",
                permits,
                settings.clients(),
                lease,
                Durations.format(hold.toNanos()),
                resource);
  }

  @Override
  public String remark(ServiceSettings settings, ServiceSubject.Mode mode) {
    return mode == ServiceSubject.Mode.CUTS
        ? "; a live victim's rivals ask for a lease of "
            + Durations.format(LockRunSettings.leaseOfRivals(settings.lease()).toNanos())
        : "";
  }

  @Override
  public String fileSuffix() {
    return fenced ? "-fenced" : "";
  }

  @Override
  public Header header(Header common) {
    return common.withPermits(shape.permits() > 1 ? Permits.of(shape.permits()) : Permits.NONE);
  }

  @Override
  public List<String> limits() {
    return List.of(
        "Not held against the lock: a client that is cut off can outlive its lease or session, and a lock that lasts while connected stays taken while its holder is silent. Those are limits of every such lock.");
  }

  @Override
  public void onRun(JudgedRun judged, RecordedRun run, @Nullable Path file, ReportWriter writer) {
    Result result = judged.result();
    History history = result.history();
    if (result.analysis().hasGrant()) {
      boolean tokens =
          IntStream.range(0, history.size()).anyMatch(any -> history.token(any) != History.ABSENT);
      writer.fact("Fencing tokens", tokens ? "given with each grant" : "this lock has none");
    }
    // A property that holds has a remark if something came close, such as a refused write.
    result
        .findings()
        .forEach(
            (property, finding) -> {
              if (finding.kind() == Finding.Kind.NEAR_MISS) {
                writer.nearMiss(property, result);
              }
            });
    long refused =
        result.analysis().operations().stream()
            .filter(
                call -> call.f().equals(Event.WRITE) && call.outcome() == Operation.Outcome.FAIL)
            .count();
    made.add(new LockReport.Run(requireNonNull(judged.seed()), run.contended(), refused, file));
  }

  @Override
  public LockReport report(ServiceReport common) {
    return new LockReport(common, made);
  }
}
