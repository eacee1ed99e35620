package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run, from connecting its clients to closing them. */
public final class LockRun implements AutoCloseable {
  private static final long TICK_MILLIS = 20;
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);

  private final LockRunSettings setup;
  private final LockServers servers;
  private final ClientProxies network = new ClientProxies();
  private final List<ReconnectingClient> connections = new ArrayList<>();
  private final List<ClientWorker> clients = new ArrayList<>();

  /** What happens until the last fault has healed. It gives each client's last step. */
  interface FaultPhase {
    Map<ClientWorker, Future<?>> run(List<ClientWorker> clients, LockFaultInjector injector)
        throws InterruptedException;
  }

  LockRun(LockRunSettings setup, LockServers servers) {
    this.setup = setup;
    this.servers = servers;
  }

  /** Gives the history to {@code sink} however the run ends, once its clients have started. */
  void run(
      Toxiproxy toxiproxy,
      long seed,
      FaultPhase action,
      LockRunner.HeaderFactory headers,
      Consumer<LockRunner.RecordedRun> sink)
      throws InterruptedException {
    servers.requireReachable();
    network.connect(toxiproxy, setup.clients(), servers.addresses());
    // A name of its own, so that neither an earlier run nor the server's real users can matter.
    String lock = "beforehand-" + UUID.randomUUID();
    for (int client = 0; client < setup.clients(); client++) {
      ClientSetup own = new ClientSetup(network.proxiesOf(client), lock, setup.lease());
      connections.add(new ReconnectingClient(setup, own));
    }
    boolean tokens = new PreflightCheck(setup, network, connections).run();

    LockRunContext context = LockRunContext.of(setup);
    SplittableRandom random = new SplittableRandom(seed);
    for (ReconnectingClient connection : connections) {
      String name = StepFunction.name(clients.size());
      clients.add(new ClientWorker(name, context, connection, random.split()));
    }
    Ending ending = Ending.UNSETTLED;
    String doubt = null;
    try (LockFaultInjector injector = new LockFaultInjector(context, network, servers, clients)) {
      Map<ClientWorker, Future<?>> lastSteps = action.run(clients, injector);
      context.progress().heal(context.recorder().now());
      ending = settle(context, lastSteps);
    } catch (IncompleteRunException e) {
      doubt = e.getMessage();
    } catch (InterruptedException | RuntimeException | Error e) {
      doubt = "the run was cut short by " + Threads.describe(e);
      throw e;
    } finally {
      Header header = headers.header(tokens);
      Map<String, @Nullable Object> about = new LinkedHashMap<>(header.about());
      if (doubt != null) {
        about.put("doubt", doubt);
      }
      History history;
      synchronized (context.recorder()) {
        clients.forEach(ClientWorker::stop);
        history = context.recorder().close(new Header(header.properties(), true, about), ending);
      }
      RunDoubt incomplete = doubt == null ? null : RunDoubt.incomplete(doubt);
      sink.accept(
          new LockRunner.RecordedRun(history, context.progress().contended(), tokens, incomplete));
    }
  }

  private Ending settle(LockRunContext context, Map<ClientWorker, Future<?>> lastSteps)
      throws InterruptedException {
    long patience = setup.patience().toNanos();
    while (!allEnded(lastSteps)) {
      long now = context.recorder().now();
      if (context.progress().isStuck(now, patience)) {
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
      throw new IncompleteRunException(String.valueOf(e.getMessage()));
    }
  }

  /** Looks at each, since one that has failed can leave the others working for ever. */
  private static boolean allEnded(Map<ClientWorker, Future<?>> steps) throws InterruptedException {
    boolean all = true;
    for (Map.Entry<ClientWorker, Future<?>> step : steps.entrySet()) {
      all &= step.getKey().isKilled() || ends(step.getValue(), Duration.ZERO);
    }
    return all;
  }

  /** Whether a client's step ends within the limit. */
  public static boolean ends(Future<?> step, Duration limit) throws InterruptedException {
    try {
      step.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IncompleteRunException incomplete
          ? incomplete
          : new IllegalStateException("a client of the harness failed", e.getCause());
    }
  }

  @Override
  public void close() {
    try (network) {
      clients.forEach(ClientWorker::halt);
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
