package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.AttemptPace;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs clients of a real lock through Toxiproxy, under a seeded fault plan or a script, and records
 * what they saw.
 */
public final class LockRunner {
  private final LockRunSettings setup;
  private final Toxiproxy toxiproxy;
  private final LockServers servers;

  /**
   * One run.
   *
   * @param contended how many grants had a rival that held the lock or waited for it
   * @param tokens whether the lock gives fencing tokens
   * @param doubt why the run did not test what it was meant to, if so
   */
  public record RecordedRun(
      History history, long contended, boolean tokens, @Nullable RunDoubt doubt) {}

  /** Makes a history's header, once it is known whether the lock gives fencing tokens. */
  public interface HeaderFactory {
    Header header(boolean tokens);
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
  public void run(
      Set<FaultKind> faults, long seed, HeaderFactory headers, Consumer<RecordedRun> sink) {
    LockFaultPlan plan = LockFaultPlan.draw(setup, faults, seed);
    if (faults.contains(FaultKind.RESTART)) {
      servers.requireHook();
    }
    run(
        seed,
        AttemptPace.forPlan(setup.lease()),
        headers,
        sink,
        (clients, injector) -> {
          clients.forEach(client -> client.finishWith(client::work));
          injector.execute(plan);
        });
  }

  /**
   * Plays a script.
   *
   * @param sink gets the history, also of a run that ends early or by throwing
   * @throws InputException if the lock cannot be taken at all, or the script makes no sense
   */
  public void play(
      Script.Steps steps, long seed, HeaderFactory headers, Consumer<RecordedRun> sink) {
    run(
        seed,
        AttemptPace.forScript(setup.lease()),
        headers,
        sink,
        (clients, injector) -> {
          steps.play(new ScriptInterpreter(setup, clients, injector, servers));
          injector.healAll();
          clients.forEach(client -> client.finishWith(client::finishAfterScript));
        });
  }

  private void run(
      long seed,
      AttemptPace pace,
      HeaderFactory headers,
      Consumer<RecordedRun> sink,
      LockRun.FaultPhase action) {
    try (LockRun run = new LockRun(setup, servers, toxiproxy)) {
      run.run(seed, pace, action, headers, sink);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    }
  }
}
