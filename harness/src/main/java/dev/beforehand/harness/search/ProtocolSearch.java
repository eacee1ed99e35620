package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunCounts;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.search.WatchedExecutor.StuckHandlerException;
import dev.beforehand.histories.Header;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;

/**
 * The search of a protocol, in the simulator or as real processes. Runs are made on threads that
 * are watched for stuck handlers, and taken in seed order, so the number of threads changes
 * nothing.
 */
public final class ProtocolSearch extends SeedSearch {
  // The guards cost many times a plain run, so only the first seeds and a few later ones have them.
  private static final int GUARDED_FIRST = 8;
  private static final int GUARDED_EVERY = 256;
  // The guard on mutable nodes is a second run, which costs less.
  private static final int REPEATED_EVERY = 8;
  private static final int PROBED_EVERY = 64;

  final TestTarget target;
  private final Runner runner;
  private final SearchSpace space;
  private final Header header;
  private final SimulationMode unguarded;

  public ProtocolSearch(TestTarget target, Runner runner, SearchSpace space, SeedRange seeds) {
    super(new VerdictAccumulator(target.properties()), seeds);
    this.target = target;
    this.runner = runner;
    this.space = space;
    this.header = target.header(null);
    // A mutable node's run is too costly, and too often unrepeatable, to be made again for a
    // report.
    boolean needsMessages =
        target.subject().isMutable()
            || target.properties().all().stream()
                .anyMatch(any -> any.readsMessages(header.timed()));
    this.unguarded = needsMessages ? SimulationMode.FAST : SimulationMode.WITHOUT_MESSAGES;
    verdicts.requireContention();
  }

  /** Searches on so many threads, and tells {@code progress} how many runs are done. */
  public VerdictAccumulator run(int threads, LongConsumer progress) {
    Optional<Run> stuckPilot = space.fit();
    if (stuckPilot.isPresent()) {
      verdicts.add(target.judge(stuckPilot.get(), null));
      return verdicts;
    }
    int batch = space.batch();
    // One thread gets no task in advance, since a run of real processes cannot just be dropped.
    int ahead = threads == 1 ? 1 : 3 * threads;
    Deque<FutureTask<List<FinishedRun>>> tasks = new ArrayDeque<>();
    try (WatchedExecutor workers = new WatchedExecutor(threads, target.handlerLimit())) {
      Batches<StuckHandlerException> batches =
          from -> {
            while (tasks.size() < ahead && (long) tasks.size() * batch < runs - from) {
              long start = from + (long) tasks.size() * batch;
              tasks.add(workers.submit(() -> runBatch(start, batch)));
            }
            return workers.await(tasks.removeFirst());
          };
      try {
        search(batches, batch, progress);
      } catch (OutOfMemoryError e) {
        tasks.clear();
        workers.drain();
        throw e;
      }
    } catch (StuckHandlerException stuck) {
      verdicts.add(target.judge(stuck.run, null));
    } catch (RuntimeException e) {
      if (runner instanceof Simulator) {
        throw e;
      }
      verdicts.endEarly(e);
    }
    return verdicts;
  }

  @Override
  protected JudgedRun runSeed(long index, long seed) {
    return target.judge(runGuarded(index, space.scenario(seed), header.with("seed", seed)), seed);
  }

  @Override
  JudgedRun whole(JudgedRun judged) {
    RunCounts counts = judged.run().counts();
    if (counts == null || counts.events() == judged.run().history().size()) {
      return judged;
    }
    long seed = requireNonNull(judged.seed());
    JudgedRun again = target.judge(runner.run(space.scenario(seed), target.header(seed)), seed);
    // The violation of a protocol that is not deterministic stands, though its messages are lost.
    return again.violated().equals(judged.violated()) ? again : judged;
  }

  private Run runGuarded(long index, Scenario scenario, Header header) {
    if (target.subject().isMutable() && (index < GUARDED_FIRST || index % REPEATED_EVERY == 0)) {
      Run first = ((Simulator) runner).run(scenario, header, SimulationMode.GUARDED);
      boolean probed =
          !target.subject().traits().isThreaded()
              && first.history().ending().error() == null
              && (index < GUARDED_FIRST || index % PROBED_EVERY == 0);
      return RepeatedRuns.difference(target.subject(), first, runner.run(scenario, header))
          .or(
              () ->
                  probed
                      ? SystemClockProbe.dependence(target.subject(), scenario, header)
                      : Optional.empty())
          .orElse(first);
    }
    boolean guarded = index < GUARDED_FIRST || index % GUARDED_EVERY == 0;
    return runner instanceof Simulator simulator
        ? simulator.run(scenario, header, guarded ? SimulationMode.GUARDED : unguarded)
        : runner.run(scenario, header);
  }

  @Override
  List<String> messageKinds() {
    return MessageKinds.of(target.subject().protocol());
  }
}
