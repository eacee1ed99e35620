package dev.beforehand.faults.locks;

import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One run, from connecting its clients to closing them. */
final class LockRun implements AutoCloseable {
  private static final long TICK_MILLIS = 20;
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);

  private final LockSetup setup;
  private final Servers servers;
  private final Network network = new Network();
  private final List<Connection> connections = new ArrayList<>();
  private final List<Contender> clients = new ArrayList<>();

  /** What happens until the last fault has healed. It gives each client's last step. */
  interface Action {
    Map<Contender, Future<?>> run(List<Contender> clients, Injector injector)
        throws InterruptedException;
  }

  LockRun(LockSetup setup, Servers servers) {
    this.setup = setup;
    this.servers = servers;
  }

  LockRunner.Recorded run(Toxiproxy toxiproxy, long seed, Action action, LockRunner.Heading heading)
      throws InterruptedException {
    servers.requireReachable();
    network.connect(toxiproxy, setup.clients(), servers.addresses());
    // A name of its own, so that neither an earlier run nor the server's real users can matter.
    String lock = "beforehand-" + UUID.randomUUID();
    for (int client = 0; client < setup.clients(); client++) {
      ClientSetup own = new ClientSetup(network.proxiesOf(client), lock, setup.lease());
      connections.add(new Connection(setup, own));
    }
    boolean tokens = new Rehearsal(setup, network, connections).run();

    Stage stage = Stage.of(setup);
    SplittableRandom random = new SplittableRandom(seed);
    for (Connection connection : connections) {
      String name = StepFunction.name(clients.size());
      clients.add(new Contender(name, stage, connection, random.split()));
    }
    Ending ending;
    String doubt = null;
    try (Injector injector = new Injector(stage, network, servers, clients)) {
      Map<Contender, Future<?>> lastSteps = action.run(clients, injector);
      stage.activity().heal(stage.journal().now());
      ending = settle(stage, lastSteps);
    } catch (Spoiled e) {
      ending = Ending.UNSETTLED;
      doubt = e.getMessage();
    }
    Header header = heading.header(tokens);
    Map<String, @Nullable Object> about = new LinkedHashMap<>(header.about());
    if (doubt != null) {
      about.put("doubt", doubt);
    }
    synchronized (stage.journal()) {
      clients.forEach(Contender::stop);
      History history = stage.journal().close(new Header(header.properties(), true, about), ending);
      return new LockRunner.Recorded(history, stage.activity().contended(), tokens, doubt);
    }
  }

  private Ending settle(Stage stage, Map<Contender, Future<?>> lastSteps)
      throws InterruptedException {
    long patience = setup.patience().toNanos();
    while (!allEnded(lastSteps)) {
      long now = stage.journal().now();
      if (stage.activity().isStuck(now, patience)) {
        requireServersAreUp();
        return Ending.gaveUp(now, patience);
      }
      Thread.sleep(TICK_MILLIS);
    }
    return Ending.SETTLED;
  }

  /** A server that is gone says nothing about its lock. */
  private void requireServersAreUp() {
    try {
      servers.requireReachable();
    } catch (InputException e) {
      throw new Spoiled(String.valueOf(e.getMessage()));
    }
  }

  /** Looks at each, since one that has failed can leave the others working for ever. */
  private static boolean allEnded(Map<Contender, Future<?>> steps) throws InterruptedException {
    boolean all = true;
    for (Map.Entry<Contender, Future<?>> step : steps.entrySet()) {
      all &= step.getKey().isKilled() || ends(step.getValue(), Duration.ZERO);
    }
    return all;
  }

  /** Whether a client's step ends within the limit. */
  static boolean ends(Future<?> step, Duration limit) throws InterruptedException {
    try {
      step.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Spoiled spoiled
          ? spoiled
          : new IllegalStateException("a client of the harness failed", e.getCause());
    }
  }

  @Override
  public void close() {
    try (network) {
      clients.forEach(Contender::halt);
      CompletableFuture.allOf(
              connections.stream()
                  .flatMap(connection -> connection.close().stream())
                  .toArray(CompletableFuture<?>[]::new))
          // How a driver closes is no part of the history.
          .exceptionally(failure -> null)
          .completeOnTimeout(
              null,
              Math.min(LONGEST_CLOSE.toNanos(), setup.callLimit().toNanos()),
              TimeUnit.NANOSECONDS)
          .join();
    }
  }
}
