package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LivePlans;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockSession;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs clients of a real lock through Toxiproxy, under a seeded fault plan or a script, and records
 * what they saw.
 */
public final class LockRunner {
  private static final Set<FaultKind> KINDS =
      EnumSet.of(
          FaultKind.DELAY,
          FaultKind.PAUSE,
          FaultKind.PARTITION,
          FaultKind.LOSS,
          FaultKind.CRASH,
          FaultKind.RESTART,
          FaultKind.RESET);

  private final LockRunSettings setup;
  private final Toxiproxy toxiproxy;
  private final LockServers servers;

  /**
   * One run.
   *
   * @param contended how many grants had a rival that held the lock or waited for it
   * @param doubt why the run did not test what it was meant to, if so
   */
  public record RecordedRun(History history, long contended, @Nullable RunDoubt doubt) {
    /** Ends the session's history. */
    public static RecordedRun of(
        LockSession session, Header header, Ending ending, @Nullable String doubt) {

      return new RecordedRun(
          session.finish(header, ending, doubt),
          session.progress.contended(),
          doubt == null ? null : RunDoubt.incomplete(doubt));
    }
  }

  /** The caller closes the Toxiproxy. */
  public LockRunner(LockRunSettings setup, Toxiproxy toxiproxy) {
    this.setup = setup;
    this.toxiproxy = toxiproxy;
    this.servers = new LockServers(setup);
  }

  /**
   * Lets the clients contend under the seed's plan, which has at least one fault of each kind.
   *
   * @param sink gets the history, also of a run that ends early or by throwing
   * @throws InputException if the lock cannot be taken at all
   */
  public void run(Set<FaultKind> faults, long seed, Header header, Consumer<RecordedRun> sink) {
    for (FaultKind kind : faults) {
      if (!KINDS.contains(kind)) {
        throw new InputException(
            "the fault %s cannot strike a real lock; choose from %s"
                .formatted(kind, FaultKind.label(KINDS)));
      }
    }
    if (faults.contains(FaultKind.CRASH) && faults.size() > 1 && setup.clients() < 3) {
      throw new InputException(
          "crash beside other faults needs 3 clients, or they would strike one that has no rival");
    }
    if (faults.contains(FaultKind.RESTART)) {
      servers.requireHook();
    }
    LivePlans plans = new LivePlans(setup.clients(), faults, 1, setup.lease().multipliedBy(4));
    run(null, plans.betweenClientsAndServers(setup.servers().size(), seed), seed, header, sink);
  }

  /**
   * Plays a script.
   *
   * @param sink gets the history, also of a run that ends early or by throwing
   * @throws InputException if the lock cannot be taken at all, or the script makes no sense
   */
  public void play(Script.Steps steps, long seed, Header header, Consumer<RecordedRun> sink) {
    run(steps, List.of(), seed, header, sink);
  }

  private void run(
      Script.@Nullable Steps script,
      List<Fault> plan,
      long seed,
      Header header,
      Consumer<RecordedRun> sink) {
    servers.requireReachable();
    try (ProxyGroup network = new ProxyGroup(toxiproxy);
        LockSession session = new LockSession(setup)) {
      for (int client = 0; client < setup.clients(); client++) {
        session.connect(new Relay(servers.openProxies(client, network)), setup.lease());
      }
      session.check();
      AttemptPace pace = AttemptPace.forRun(setup.lease(), script != null);
      LockRun run = new LockRun(session, servers, network, pace, seed);
      Ending ending = Ending.UNSETTLED;
      String doubt = null;
      try {
        ending = run.play(script, plan);
        doubt = run.doubt();
      } catch (IncompleteRunException e) {
        doubt = e.getMessage();
      } catch (InterruptedException | RuntimeException | Error e) {
        doubt = "the run was cut short by " + RootCause.describe(e);
        throw e;
      } finally {
        sink.accept(RecordedRun.of(session, header, ending, doubt));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    }
  }
}
