package dev.beforehand.harness.locks;

import dev.beforehand.harness.services.ServiceReport;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The report of a {@link LockExperiment}, which also tells of each run. */
public final class LockReport extends ServiceReport {
  /**
   * One run.
   *
   * @param contended how many grants had a rival that held the lock or waited for it
   * @param refusedWrites how many stale writes a fenced resource refused
   * @param history its file, if reports were written
   */
  public record Run(long seed, long contended, long refusedWrites, @Nullable Path history) {}

  private final List<Run> runs;

  LockReport(ServiceReport report, List<Run> runs) {
    super(report);
    this.runs = List.copyOf(runs);
  }

  /** The runs of a random plan or a script. */
  public List<Run> runs() {
    return runs;
  }

  @Override
  public LockReport assertHolds(String... properties) {
    super.assertHolds(properties);
    return this;
  }

  @Override
  public LockReport assertNotViolated(String... properties) {
    super.assertNotViolated(properties);
    return this;
  }

  @Override
  public LockReport assertViolates(String property) {
    super.assertViolates(property);
    return this;
  }
}
