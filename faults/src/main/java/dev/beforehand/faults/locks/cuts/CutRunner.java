package dev.beforehand.faults.locks.cuts;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.runner.LockRunner;
import dev.beforehand.faults.locks.runner.LockServers;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.DaemonThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rehearses a real lock's calls, and then plays cases, each of which cuts one exchange. */
public final class CutRunner {
  /** A rival must still hold the lock when the victim's driver has made its last retry. */
  private static final Duration LEAST_LEASE_OF_RIVALS = Duration.ofSeconds(15);

  private final LockRunSettings setup;
  private final Rehearsal rehearsal;
  private final @Nullable Rehearsal sharedRehearsal;

  /**
   * One play of a case.
   *
   * @param reached whether the call came to the exchange that was to be cut
   * @param slowGrant whether a grant that no fault struck took half its lease or more, which a busy
   *     machine can cause too
   */
  public record RecordedCase(
      Cut cut, LockRunner.RecordedRun run, boolean reached, boolean slowGrant) {}

  /**
   * Rehearses.
   *
   * @throws InputException if the lock cannot be used even with no fault
   */
  public CutRunner(LockRunSettings setup) {
    this.setup = setup;
    new LockServers(setup).requireReachable();
    try {
      rehearsal = Rehearsal.of(setup, longLease(setup), false);
      sharedRehearsal =
          rehearsal.isReadWrite() ? Rehearsal.of(setup, longLease(setup), true) : null;
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /**
   * Checks that locks of two names can be held at once. Otherwise cases that run side by side would
   * refuse each other, and a sound lock would look stuck.
   *
   * @throws InputException if they cannot
   */
  public void requireSeparateLocks() {
    try (CaseClients one = new CaseClients(setup);
        CaseClients other = new CaseClients(setup)) {
      List<CaseClients> both = List.of(one, other);
      for (CaseClients clients : both) {
        clients.start(longLease(setup), false, Cut.Readers.NONE);
      }
      for (CaseClients clients : both) {
        clients.rival().takeFreeLock();
      }
      for (CaseClients clients : both) {
        clients.rival().release();
        clients.releaseOtherPermits();
      }
    } catch (IncompleteRunException e) {
      throw new InputException(
          "a lock was refused while one of another name was held: the adapter must use the lock name in its ClientSetup");
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Each exchange of each call, cut in each way. */
  public List<Cut> cuts() {
    return Stream.concat(Stream.of(rehearsal), Stream.ofNullable(sharedRehearsal))
        .flatMap(one -> one.cuts().stream())
        .toList();
  }

  /**
   * Plays cases side by side, and returns them in the order given.
   *
   * @param byShape whether to know an exchange by the look of its request, and not by its number
   *     alone
   * @param header of each history, which adds its cut
   */
  public List<RecordedCase> play(List<Cut> cuts, int atOnce, boolean byShape, Header header) {
    if (sharedRehearsal == null
        && cuts.stream().anyMatch(cut -> cut.readers() != Cut.Readers.NONE)) {
      throw new InputException("a shared cut needs an adapter that is a LockClient.ReadWrite");
    }
    ExecutorService threads = Executors.newFixedThreadPool(atOnce, DaemonThreads.named("case"));
    try {
      List<Future<RecordedCase>> plays =
          cuts.stream().map(cut -> threads.submit(() -> play(cut, byShape, header))).toList();
      List<RecordedCase> played = new ArrayList<>();
      for (Future<RecordedCase> play : plays) {
        played.add(play.get());
      }
      return played;
    } catch (ExecutionException e) {
      throw new IllegalStateException("a case of the harness failed", e.getCause());
    } catch (InterruptedException e) {
      throw cancelled();
    } finally {
      stop(threads);
    }
  }

  private RecordedCase play(Cut cut, boolean byShape, Header header) throws InterruptedException {
    try (CaseClients clients = new CaseClients(setup)) {

      CutCase played = null;
      Ending ending = Ending.UNSETTLED;
      String doubt;
      try {
        clients.start(leaseOfRivals(cut), cut.phase() == Cut.Phase.TAKEOVER, cut.readers());
        played = new CutCase(cut, clients);
        ending =
            played.play(
                cut.readers() == Cut.Readers.NONE ? rehearsal : requireNonNull(sharedRehearsal),
                byShape);
        if (ending.state() == Ending.State.SETTLED) {
          clients.releaseOtherPermits();
        }
        doubt = clients.session.unexplainedFailures();
      } catch (IncompleteRunException | InputException e) {
        doubt = String.valueOf(e.getMessage());
      }
      var run =
          LockRunner.RecordedRun.of(
              clients.session, header.with(Header.CUT, cut.toString()), ending, doubt);
      return new RecordedCase(
          cut, run, played != null && played.reachedCut(), played != null && played.hadSlowGrant());
    }
  }

  /**
   * A dead client makes no retry, and a short lease shows one that is over when it is granted.
   * Readers that hold together get equal leases, since many locks keep one expiry for them all.
   */
  private Duration leaseOfRivals(Cut cut) {
    return cut.healing() == Cut.Healing.FOR_GOOD || cut.readers() == Cut.Readers.VICTIM_AND_RIVAL
        ? setup.lease()
        : longLease(setup);
  }

  static Duration longLease(LockRunSettings setup) {
    return Collections.max(List.of(LEAST_LEASE_OF_RIVALS, setup.lease().multipliedBy(5)));
  }

  /** Interrupts the cases, and waits until they have closed their clients and relays. */
  private void stop(ExecutorService threads) {
    threads.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      threads.awaitTermination(setup.patience().toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("the exploration was interrupted");
  }
}
