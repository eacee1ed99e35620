package dev.beforehand.harness.services;

import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.services.runner.RecordedRun;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.SeedSearch;
import dev.beforehand.harness.search.VerdictAccumulator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** The search of a real service under random plans or a script. */
final class ServiceSearch extends SeedSearch {
  private final ObjLongConsumer<Consumer<RecordedRun>> runner;
  private final BiConsumer<JudgedRun, RecordedRun> listener;

  /**
   * A search that tells the listener of each run.
   *
   * @param runner makes the run of a seed and hands over its record, also if it then throws
   */
  ServiceSearch(
      ObjLongConsumer<Consumer<RecordedRun>> runner,
      BiConsumer<JudgedRun, RecordedRun> listener,
      VerdictAccumulator verdicts,
      SeedRange seeds) {
    super(verdicts, seeds);
    this.runner = runner;
    this.listener = listener;
  }

  @Override
  protected JudgedRun runSeed(long index, long seed) {
    List<JudgedRun> judged = new ArrayList<>();
    try {
      runner.accept(
          run -> {
            judged.add(verdicts.selection().judge(new Run(run.history(), null, run.doubt()), seed));
            listener.accept(judged.get(0), run);
          },
          seed);
    } catch (RuntimeException | Error e) {
      // A violation in the part that was recorded still counts.
      judged.forEach(verdicts::add);
      throw e;
    }
    return judged.get(0);
  }
}
