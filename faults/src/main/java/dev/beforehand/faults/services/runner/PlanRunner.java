package dev.beforehand.faults.services.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LivePlans;
import dev.beforehand.faults.run.RootCause;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServerFaults;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the clients of a service through Toxiproxy under a seeded fault plan, and records what they
 * saw. Each run of a cluster gets a new one.
 *
 * @param <S> the clients of one run
 */
public abstract class PlanRunner<S extends ServiceSession<?>> extends ServiceRunner {
  /** The faults that strike the clients of any service, or its servers. */
  public static final Set<FaultKind> KINDS =
      Set.of(
          FaultKind.DELAY,
          FaultKind.PAUSE,
          FaultKind.PARTITION,
          FaultKind.SKEW,
          FaultKind.LOSS,
          FaultKind.CRASH,
          FaultKind.RESTART,
          FaultKind.RESET);

  private final Set<FaultKind> faults;

  /**
   * A runner whose plans have at least one fault of each of these kinds.
   *
   * @throws InputException if the service cannot be put under them
   */
  protected PlanRunner(
      ServiceSettings settings,
      BypassCheck bypassCheck,
      Set<FaultKind> faults,
      Set<FaultKind> supported) {
    super(settings, bypassCheck);
    this.faults = faults;
    for (FaultKind kind : faults) {
      ServiceSettings.require(
          supported.contains(kind),
          "the fault %s cannot strike this service; choose from %s"
              .formatted(kind, FaultKind.label(supported)));
    }
    ServiceSettings.require(
        !faults.contains(FaultKind.CRASH) || faults.size() == 1 || settings.clients() >= 3,
        "crash beside other faults needs 3 clients, or they would strike one that has no rival");
    if (faults.contains(FaultKind.RESTART)) {
      ServerFaults.requireRestart(settings);
    }
  }

  /** A session with no clients yet. */
  protected abstract S newSession(RunningServers servers);

  /**
   * Starts the clock of a session that has passed its check, and plays the run to its end.
   *
   * @throws IncompleteRunException if it did not test what it was meant to
   */
  protected abstract Ending play(S session, FaultInjector injector, List<Fault> plan, long seed)
      throws InterruptedException;

  /**
   * Makes the run of a seed.
   *
   * @param sink gets the history, also of a run that ends early or by throwing
   * @throws InputException if the service cannot be used at all
   */
  public final void run(Toxiproxy toxiproxy, long seed, Header header, Consumer<RecordedRun> sink) {
    try {
      RunningServers servers = sharedServers();
      servers.requireReachable();
      run(servers, toxiproxy, seed, header, sink);
    } catch (InterruptedException e) {
      throw ServiceSession.cancelled();
    } finally {
      if (settings.cluster().isPresent()) {
        close();
      }
    }
  }

  private void run(
      RunningServers servers,
      Toxiproxy toxiproxy,
      long seed,
      Header header,
      Consumer<RecordedRun> sink)
      throws InterruptedException {
    List<HostPort> addresses = servers.addresses();
    try (ProxyGroup network = new ProxyGroup(toxiproxy);
        S session = newSession(servers)) {
      for (int client = 0; client < settings.clients(); client++) {
        List<HostPort> proxies = new ArrayList<>();
        for (HostPort server : addresses) {
          proxies.add(network.open(client, proxies.size(), server));
        }
        session.connect(proxies, settings.lease());
      }
      session.check();
      inspect(session, false);
      Ending ending = Ending.UNSETTLED;
      String leftOut = null;
      try {
        ending =
            play(session, new FaultInjector(session, network), plan(addresses.size(), seed), seed);
        if (ending.patience() != null) {
          leftOut = whyUnreachable(servers);
          ending = leftOut == null ? ending : Ending.UNSETTLED;
        }
      } catch (IncompleteRunException e) {
        leftOut = e.getMessage();
      } catch (InterruptedException | RuntimeException | Error e) {
        leftOut = "the run was cut short by " + RootCause.describe(e);
        throw e;
      } finally {
        sink.accept(RecordedRun.of(session, header, ending, leftOut));
      }
    }
  }

  /** On a cluster, each kind of fault that can strike a server also strikes the primary once. */
  private List<Fault> plan(int servers, long seed) {
    Duration longest = settings.lease().multipliedBy(4);
    List<Fault> plan =
        new ArrayList<>(
            new LivePlans(settings.clients(), faults, 1, longest)
                .betweenClientsAndServers(servers, seed));
    if (settings.cluster().isPresent()) {
      SplittableRandom random = new SplittableRandom(seed);
      faults.stream()
          .sorted()
          .filter(FaultInjector.ON_PRIMARY::containsKey)
          .forEach(
              kind ->
                  plan.add(
                      FaultInjector.onPrimary(
                          kind, random.nextLong(longest.toNanos()), longest.toNanos() / 2)));
    }
    return plan;
  }

  /** A server that is gone says nothing about its service. */
  private static @Nullable String whyUnreachable(RunningServers servers) {
    try {
      servers.requireReachable();
      return null;
    } catch (InputException e) {
      return e.getMessage();
    }
  }
}
