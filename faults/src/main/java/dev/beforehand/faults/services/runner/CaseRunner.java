package dev.beforehand.faults.services.runner;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.run.TimeOrderedHistory;
import dev.beforehand.faults.services.cuts.Rehearsal;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rehearses a service's calls, and then plays cases, each of which cuts one exchange or fails one
 * cluster over.
 *
 * @param <S> the clients of one case
 */
public abstract class CaseRunner<S extends ServiceSession<?>> extends ServiceRunner {
  /**
   * One play of a case.
   *
   * @param reached whether the call came to where the fault was to strike
   * @param slow see {@link ServiceSession#wasSlow}
   * @param dependsOnTiming see {@link ServiceSession#dependsOnTiming}
   */
  public record RecordedCase(
      Disruption disruption,
      RecordedRun run,
      boolean reached,
      boolean slow,
      boolean dependsOnTiming) {}

  /** One turn of a rehearsal, on clients of its own. */
  protected interface Turn<S> {
    void play(S session, int number) throws InterruptedException;
  }

  private static final int MAX_FAILED_TURNS = 3;

  private boolean searches;

  protected CaseRunner(ServiceSettings settings, BypassCheck bypassCheck) {
    super(settings, bypassCheck);
  }

  /** A session with no clients yet. */
  protected abstract S newSession(RunningServers servers);

  /** Finds the exchanges of each call. Failovers need none of the phases that take a lease. */
  protected abstract void rehearse(boolean forFailover) throws InterruptedException;

  /** Each exchange of each call, cut in each way. */
  public abstract List<Cut> cuts();

  /** Each phase, with each loss of the primary and each state of replication. */
  public abstract List<Failover> failovers();

  /** Whether the service has the phase of this case, and such a case makes sense for it. */
  protected abstract boolean canPlay(Disruption disruption);

  /**
   * Connects the clients, and plays a case to its end.
   *
   * @throws IncompleteRunException if a step with no fault goes wrong
   */
  protected abstract Ending playCase(S session, Disruption disruption, boolean byShape)
      throws InterruptedException;

  /**
   * Checks that cases can run side by side on the same servers.
   *
   * @throws InputException if they would disturb each other
   */
  protected void requireSeparateKeys() throws InterruptedException {}

  /**
   * Rehearses, which comes before all else.
   *
   * @param all whether all cases are to be played, and not one that a search has found
   * @param sideBySide whether cases are to share the servers
   * @throws InputException if the service cannot be used even with no fault
   */
  public final void prepare(boolean forFailover, boolean all, boolean sideBySide) {
    searches = all;
    ServiceSettings.require(
        !forFailover || settings.cluster().isPresent(),
        "a failover needs a test that describes its servers as a ServerCluster");
    try {
      rehearse(forFailover);
      if (forFailover) {
        close();
      } else if (all && sideBySide) {
        requireSeparateKeys();
      }
    } catch (InterruptedException e) {
      throw ServiceSession.cancelled();
    }
  }

  /**
   * Plays the turns of a rehearsal. One that throws {@link IncompleteRunException} is tried again.
   *
   * @throws InputException if they keep failing
   */
  protected final void rehearseTurns(Turn<S> turn) throws InterruptedException {
    int failed = 0;
    for (int number = 0; number < Rehearsal.TURNS; ) {
      try (S session = newSession(sharedServers())) {
        turn.play(session, number);
        inspect(session, searches);
        number++;
      } catch (IncompleteRunException e) {
        if (++failed == MAX_FAILED_TURNS) {
          throw new InputException("the rehearsal of the calls failed: " + e.getMessage());
        }
      }
    }
  }

  /** The nine failovers of one phase. */
  protected static Stream<Failover> failoversAt(Cut.Phase phase, @Nullable String operation) {
    return Stream.of(Failover.Replication.values())
        .flatMap(
            state ->
                Stream.of(Failover.Loss.values())
                    .map(loss -> new Failover(phase, operation, loss, state)));
  }

  /**
   * Plays cases side by side, and returns them in the order given.
   *
   * @param byShape whether to know an exchange by the look of its request, and not by its number
   *     alone
   * @param header of each history, which adds its case
   * @param onPlayed is run after each case, on any thread
   */
  public final List<RecordedCase> play(
      List<? extends Disruption> cases,
      int atOnce,
      boolean byShape,
      Header header,
      Runnable onPlayed) {
    for (Disruption disruption : cases) {
      ServiceSettings.require(canPlay(disruption), "this test has no case '" + disruption + "'");
    }
    ExecutorService threads = Executors.newFixedThreadPool(atOnce, DaemonThreads.named("case"));
    try {
      List<Future<RecordedCase>> plays = new ArrayList<>();
      for (Disruption disruption : cases) {
        plays.add(
            threads.submit(
                () -> {
                  RecordedCase played =
                      play(disruption, byShape, header.with(Header.CUT, disruption.toString()));
                  onPlayed.run();
                  return played;
                }));
      }
      List<RecordedCase> played = new ArrayList<>();
      for (Future<RecordedCase> play : plays) {
        played.add(play.get());
      }
      return played;
    } catch (ExecutionException e) {
      throw new IllegalStateException("a case of the harness failed", e.getCause());
    } catch (InterruptedException e) {
      throw ServiceSession.cancelled();
    } finally {
      stop(threads);
    }
  }

  private RecordedCase play(Disruption disruption, boolean byShape, Header header)
      throws InterruptedException {
    if (disruption instanceof Cut) {
      return play(sharedServers(), disruption, byShape, header);
    }
    try (RunningServers own = RunningServers.start(settings)) {
      return play(own, disruption, byShape, header);
    } catch (InputException e) {
      History nothing = new TimeOrderedHistory().build(header, Ending.UNSETTLED);
      return new RecordedCase(
          disruption,
          new RecordedRun(nothing, 0, RunDoubt.incomplete(String.valueOf(e.getMessage()))),
          false,
          false,
          true);
    }
  }

  private RecordedCase play(
      RunningServers servers, Disruption disruption, boolean byShape, Header header)
      throws InterruptedException {
    try (S session = newSession(servers)) {
      Ending ending = Ending.UNSETTLED;
      String leftOut = null;
      try {
        ending = playCase(session, disruption, byShape);
      } catch (IncompleteRunException | InputException e) {
        leftOut = String.valueOf(e.getMessage());
      }
      RecordedRun run = RecordedRun.of(session, header, ending, leftOut);
      return new RecordedCase(
          disruption, run, session.reached(), session.wasSlow(), session.dependsOnTiming());
    }
  }

  /** Interrupts the cases, and waits until they have closed their clients, relays and clusters. */
  private void stop(ExecutorService threads) {
    threads.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      threads.awaitTermination(settings.patience().toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
