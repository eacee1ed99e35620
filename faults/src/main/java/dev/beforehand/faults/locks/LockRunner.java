package dev.beforehand.faults.locks;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Works a real lock through Toxiproxy, and records what its clients saw. */
public final class LockRunner {
  private final LockSetup setup;
  private final Toxiproxy toxiproxy;
  private final Servers servers;

  /**
   * One run.
   *
   * @param contended how many grants had a rival that held the lock or waited for it
   * @param tokens whether the lock gives fencing tokens
   * @param doubt why the run did not test what it was meant to, if so
   */
  public record Recorded(History history, long contended, boolean tokens, @Nullable String doubt) {}

  /** Makes a history's header, once it is known whether the lock gives fencing tokens. */
  public interface Heading {
    Header header(boolean tokens);
  }

  /** The caller closes the Toxiproxy. */
  public LockRunner(LockSetup setup, Toxiproxy toxiproxy) {
    this.setup = setup;
    this.toxiproxy = toxiproxy;
    this.servers = new Servers(setup);
  }

  /**
   * Lets the clients contend under the seed's plan, which has at least one fault of each kind.
   *
   * @throws InputException if the lock cannot be taken at all
   */
  public Recorded run(Set<FaultKind> faults, long seed, Heading heading) {
    Plan plan = Plan.draw(setup, faults, seed);
    if (faults.contains(FaultKind.RESTART)) {
      servers.requireHook();
    }
    return run(
        seed,
        heading,
        (clients, injector) -> {
          Map<Contender, Future<?>> work = new LinkedHashMap<>();
          clients.forEach(client -> work.put(client, client.submit(client::work)));
          injector.carryOut(plan);
          return work;
        });
  }

  /**
   * Plays a script.
   *
   * @throws InputException if the lock cannot be taken at all, or the script makes no sense
   */
  public Recorded play(Script.Steps steps, long seed, Heading heading) {
    return run(
        seed,
        heading,
        (clients, injector) -> {
          steps.play(new Script(setup, clients, injector, servers));
          injector.healAll();
          Map<Contender, Future<?>> rest = new LinkedHashMap<>();
          clients.stream()
              .filter(client -> !client.isKilled())
              .forEach(client -> rest.put(client, client.submit(client::windUp)));
          return rest;
        });
  }

  private Recorded run(long seed, Heading heading, LockRun.Action action) {
    try (LockRun run = new LockRun(setup, servers)) {
      return run.run(toxiproxy, seed, action, heading);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the run was interrupted");
    }
  }
}
