package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The clients of one run on a real lock, each behind a relay of its own, and what they share. A
 * plan, a script or a cut drives them.
 */
public final class LockSession implements AutoCloseable {
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);

  /** A name of its own, so that neither an earlier run nor the server's real users can matter. */
  public final String lock = "beforehand-" + UUID.randomUUID();

  public final LockRunSettings setup;
  public final RunProgress progress;
  public final LockRunRecorder recorder;
  public final FaultTracker faults;
  public final List<Relay> relays = new ArrayList<>();
  public final List<ClientWorker> clients = new ArrayList<>();
  final GuardedCounter counter;
  private final List<ReconnectingClient> connections = new ArrayList<>();
  private final List<PreflightCheck.Result> checked = new ArrayList<>();
  private final AtomicInteger unexplained = new AtomicInteger();
  private volatile @Nullable String firstUnexplained;

  public LockSession(LockRunSettings setup) {
    this.setup = setup;
    progress = new RunProgress(setup);
    recorder = new LockRunRecorder(progress, setup.keys());
    counter = new GuardedCounter(recorder, setup.fenced(), setup.keys());
    faults = new FaultTracker(recorder::now, recorder::add);
  }

  /** Begins to connect one more client, through a relay that is closed with the session. */
  public void connect(Relay relay, Duration lease) {
    String name = setup.shape().nameOf(relays.size(), lock);
    relays.add(relay);
    List<Address> servers =
        relay.addresses().stream().map(at -> new Address(at.host(), at.port())).toList();
    connections.add(new ReconnectingClient(setup, new ClientSetup(servers, name, lease)));
  }

  /**
   * Gives each client a turn that is not recorded. The first goes last, so that its connections
   * have not been idle for long when a cut strikes it.
   *
   * @throws dev.beforehand.histories.InputException if a client cannot use the lock
   */
  public void check() throws InterruptedException {
    for (int client = relays.size() - 1; client >= 0; client--) {
      checked.add(0, PreflightCheck.run(setup, connections.get(client), relays.get(client)));
    }
  }

  /** Whether the grants of the check had leases. */
  public boolean givesLeases() {
    return checked.get(0).grant().lease() != null;
  }

  /** Starts the run's clock and the clients' threads, and returns the clock's origin. */
  public long start(AttemptPace pace, SplittableRandom random) {
    for (int client = 0; client < relays.size(); client++) {
      clients.add(
          new ClientWorker(
              StepFunction.name(client),
              this,
              connections.get(client),
              checked.get(client),
              pace,
              random.split()));
    }
    return recorder.startClock();
  }

  /** Lets the servers see that a dead client is gone. */
  public void disconnect(int client) {
    relays.get(client).disconnectForGood();
    connections.get(client).close();
  }

  /**
   * Notes a failed call. A fault explains it if it was in force anywhere during the call, or has
   * struck this connection of the client, which may never recover.
   */
  void failed(String client, String call, TimedClient.CallFailedException failure) {
    if (!faults.struck(client, failure.connectedAt)
        && !faults.struck(null, failure.calledAt)
        && unexplained.getAndIncrement() == 0) {
      firstUnexplained = "%s's %s: %s".formatted(client, call, failure.reason());
    }
  }

  /** Tells of the calls that failed with no fault to explain it, if there were any. */
  public @Nullable String unexplainedFailures() {
    return firstUnexplained == null
        ? null
        : "%s failed with no fault in force, first %s"
            .formatted(TextFormat.count(unexplained.get(), "call"), firstUnexplained);
  }

  /**
   * Ends the history. A fault that is only half applied is in it too, since it may explain an
   * overlap.
   */
  public History finish(Header header, Ending ending, @Nullable String doubt) {
    faults.inForce().forEach(FaultTracker.InjectedFault::end);
    synchronized (recorder) {
      clients.forEach(ClientWorker::stopRenewer);
      return recorder.close(doubt == null ? header : header.with("doubt", doubt), ending);
    }
  }

  /** Closes the clients side by side, and waits a little for their drivers. */
  @Override
  public void close() {
    clients.forEach(ClientWorker::halt);
    var closing = connections.stream().flatMap(client -> client.close().stream());
    long limit = Math.min(LONGEST_CLOSE.toNanos(), setup.callLimit().toNanos());
    CompletableFuture.allOf(closing.toArray(CompletableFuture<?>[]::new))
        // How a driver closes is no part of the history.
        .exceptionally(failure -> null)
        .completeOnTimeout(null, limit, TimeUnit.NANOSECONDS)
        .join();
    relays.forEach(Relay::close);
  }
}
