package dev.beforehand.harness.locks;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Result;
import dev.beforehand.faults.locks.runner.LockRunner;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.SeedSearch;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/** The search of a real lock under random plans or a script. It saves each run's history. */
final class LockSearch extends SeedSearch {
  private final ObjLongConsumer<Consumer<LockRunner.RecordedRun>> runner;
  private final ReportWriter writer;
  private final List<LockReport.Run> made;

  /**
   * A search whose runs are listed in {@code made}.
   *
   * @param runner makes the run of a seed and hands over its record, also if it then throws
   */
  LockSearch(
      ObjLongConsumer<Consumer<LockRunner.RecordedRun>> runner,
      ReportWriter writer,
      List<LockReport.Run> made,
      VerdictAccumulator verdicts,
      SeedRange seeds) {
    super(verdicts, seeds);
    this.runner = runner;
    this.writer = writer;
    this.made = made;
  }

  @Override
  protected JudgedRun runSeed(long index, long seed) {
    List<JudgedRun> judged = new ArrayList<>();
    try {
      runner.accept(run -> judged.add(judge(run, seed)), seed);
    } catch (RuntimeException | Error e) {
      // A violation in the part that was recorded still counts.
      judged.forEach(verdicts::add);
      throw e;
    }
    return judged.get(0);
  }

  private JudgedRun judge(LockRunner.RecordedRun run, long seed) {
    JudgedRun judged = verdicts.selection().judge(new Run(run.history(), null, run.doubt()), seed);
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
    made.add(
        new LockReport.Run(seed, run.contended(), refused, writer.save("seed" + seed, history)));
    return judged;
  }
}
