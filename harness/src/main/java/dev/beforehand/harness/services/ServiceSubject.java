package dev.beforehand.harness.services;

import dev.beforehand.checker.Property;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.runner.RecordedRun;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.histories.Header;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What sets one kind of real service apart in a {@link ServiceExperiment}: a lock, a call or an
 * election.
 *
 * @param <R> the kind of its report
 */
public interface ServiceSubject<R extends ServiceReport> {
  /** How a test puts faults on it. */
  enum Mode {
    CUTS,
    FAILOVERS,
    /** Random plans, or a script. */
    PLANS
  }

  /** The word for it in a history's header. */
  String kind();

  Duration usualLease(Mode mode);

  /** The patience for this lease, if that is more than the least. */
  default Duration usualPatience(Duration lease) {
    return lease.multipliedBy(10);
  }

  default int usualClients() {
    return 3;
  }

  /** The faults that a random plan can have. */
  default Set<FaultKind> faultKinds() {
    return PlanRunner.KINDS;
  }

  /** What to judge if the user names nothing. */
  PropertySelection properties(Mode mode, Map<String, Property> own);

  CaseRunner<?> caseRunner(ServiceSettings settings);

  PlanRunner<?> planRunner(
      ServiceSettings settings, Set<FaultKind> faults, Script.@Nullable Steps script);

  /** The settings that tell this test from others, for people. */
  String describe(ServiceSettings settings, Mode mode);

  /** What a heading adds to them, after a semicolon. */
  default String remark(ServiceSettings settings, Mode mode) {
    return "";
  }

  /** How the names of its files end. */
  default String fileSuffix() {
    return "";
  }

  default Header header(Header common) {
    return common;
  }

  /** What an exploration that holds does not hold against the service. */
  default List<String> limits() {
    return List.of();
  }

  /** Hears of each run of a plan or script, with the file of its history. */
  default void onRun(
      JudgedRun judged, RecordedRun run, @Nullable Path history, ReportWriter writer) {}

  /** The report, with what it has heard since its last one. */
  R report(ServiceReport common);
}
