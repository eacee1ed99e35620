package dev.beforehand.faults.services.session;

import dev.beforehand.faults.live.FaultTracker;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The clients of one run on a real service, each behind a relay of its own, and what they share. A
 * plan, a script or a case drives them.
 *
 * @param <C> the user's adapter
 */
public abstract class ServiceSession<C> implements AutoCloseable {
  /** The error for a client whose calls do not pass its relays. */
  public static final String BYPASS =
      "the client's requests go round the addresses in its ClientSetup, so no fault would reach it."
          + " If its driver discovers servers, turn that off, or map their addresses with ClientSetup.relayFor";

  /** Something for a client to do. */
  public interface ClientTask {
    void run() throws InterruptedException;
  }

  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);
  private static final long TICK_MILLIS = 5;

  /** A name of its own, so that neither an earlier run nor the server's real users can matter. */
  public final String key = "beforehand-" + UUID.randomUUID();

  public final ServiceSettings settings;
  public final RunningServers servers;
  public final SessionRecorder recorder = new SessionRecorder();
  public final FaultTracker faults = new FaultTracker(recorder::now, recorder::add);
  public final ServerFaults serverFaults;
  public final List<Relay> relays = new ArrayList<>();

  private record ClientParts<C>(
      ReconnectingClient<C> connection, KeyWatcher watcher, PauseGate gate, SkewedClock clock) {}

  private final List<ClientParts<C>> parts = new ArrayList<>();
  private final ExecutorService tasks =
      Executors.newCachedThreadPool(DaemonThreads.named("case-task"));
  private final AtomicInteger unexplained = new AtomicInteger();
  private volatile @Nullable String firstUnexplained;
  private volatile List<String> classesOfCall = List.of();
  private volatile @Nullable String untested;
  private volatile boolean reached;
  private boolean requestsNameKey = true;
  private final AtomicLong longestStall = new AtomicLong();

  protected ServiceSession(ServiceSettings settings, RunningServers servers) {
    this.settings = settings;
    this.servers = servers;
    serverFaults = new ServerFaults(this, servers);
  }

  /** Has the user's connector make an adapter. */
  protected abstract C open(ClientSetup setup) throws Exception;

  protected abstract void shut(C adapter) throws Exception;

  /**
   * Has each client use the service with no fault and no record, which also keeps a driver's slow
   * first calls out of the run.
   *
   * @throws InputException if a client cannot, or sends nothing through its relay
   */
  public abstract void check() throws InterruptedException;

  /** The name that a client gets in its setup. */
  protected String keyOf(int client) {
    return key;
  }

  /** What a story calls the key in a request. */
  public String keyWord() {
    return "key";
  }

  /** What a story calls that which a client does in a phase. */
  public abstract String activity(Cut.Phase phase);

  /** What a story says of the others when it tells of a client's request. */
  public String meanwhile(int client) {
    return "";
  }

  /** Begins to connect one more client, whose relay leads to these servers or their proxies. */
  public final void connect(List<HostPort> targets, Duration lease) {
    int client = relays.size();
    Relay relay = new Relay(targets, servers.addresses());
    relays.add(relay);
    KeyWatcher watcher = new KeyWatcher(key);
    relay.tap(watcher);
    List<Address> own =
        relay.addresses().stream().map(at -> new Address(at.host(), at.port())).toList();
    Map<Address, Address> routes = new HashMap<>();
    servers.knownAs().forEach((address, server) -> routes.put(address, own.get(server)));
    SkewedClock clock = new SkewedClock();
    ClientSetup setup =
        new ClientSetup(own, keyOf(client), lease, client, clock.withZone(ZoneOffset.UTC), routes);
    var connection =
        new ReconnectingClient<>(
            lease, () -> new TimedClient<>(() -> open(setup), this::shut, settings.callLimit()));
    parts.add(new ClientParts<>(connection, watcher, new PauseGate(), clock));
  }

  public final ReconnectingClient<C> connection(int client) {
    return parts.get(client).connection;
  }

  public final PauseGate gate(int client) {
    return parts.get(client).gate;
  }

  public final SkewedClock clock(int client) {
    return parts.get(client).clock;
  }

  /** How many of a client's requests that name the key have been passed on to a server. */
  public final long namedRequests(int client) {
    return parts.get(client).watcher.named();
  }

  /**
   * Begins to watch a call of the check that must change something at the server.
   *
   * @return what to run once it has succeeded
   */
  public final Runnable watchCall(int client) {
    if (classesOfCall.isEmpty()) {
      TimedClient<C> caller = connection(client).current();
      parts.get(client).watcher.beforeNextRequest(() -> classesOfCall = caller.classesInUse());
    }
    long before = namedRequests(client);
    return () -> requestsNameKey &= namedRequests(client) > before;
  }

  /** Whether each call that was watched showed the key to its relay. */
  public final boolean requestsNameKey() {
    return requestsNameKey;
  }

  /** The classes that the first call that was watched was using when it sent a request. */
  public final List<String> classesOfCall() {
    return classesOfCall;
  }

  /** What is wrong with a client's first use of the service, as an error for the user. */
  public final InputException cannotUse(String action, String reason) {
    String addresses =
        String.join(", ", servers.addresses().stream().map(HostPort::toString).toList());
    return new InputException(
        "cannot %s at %s, even with no fault and no rival: %s"
            .formatted(action, addresses, reason));
  }

  /** Records a client's crash. Its connections must be cut next. */
  public void kill(int client) {
    recorder.add(Event.of(StepFunction.name(client), EventType.CRASH));
  }

  public final boolean isKilled(int client) {
    return recorder.hasCrashed(StepFunction.name(client));
  }

  /** Lets the servers see that a dead client is gone. */
  public final void disconnect(int client) {
    relays.get(client).disconnectForGood();
    connection(client).close();
  }

  /** Runs a task on a thread of its own, which ends with the session. */
  final <T> Future<T> inBackground(Callable<T> task) {
    return tasks.submit(task);
  }

  /** Likewise, for a task with no result. */
  public final Future<?> start(ClientTask task) {
    return inBackground(
        () -> {
          task.run();
          return true;
        });
  }

  /** Waits for a task. Throws if it fails, or outlasts the patience. */
  public final void join(Future<?> task) throws InterruptedException {
    if (!ends(task, settings.patience().multipliedBy(2))) {
      throw new IncompleteRunException("the run waited in vain for a client");
    }
  }

  /** Whether a task ends within the limit. Throws if it has failed. */
  public static boolean ends(Future<?> task, Duration limit) throws InterruptedException {
    try {
      Stopwatch.await(task, limit);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IncompleteRunException
          || e.getCause() instanceof InputException) {
        throw (RuntimeException) e.getCause();
      }
      throw new IllegalStateException("a client of the harness failed", e.getCause());
    }
  }

  /** Waits for a condition, up to a limit, and tells whether it is met. */
  public final boolean await(BooleanSupplier condition, long nanos) throws InterruptedException {
    Stopwatch waited = new Stopwatch();
    while (!condition.getAsBoolean()) {
      if (waited.nanos() >= nanos) {
        return false;
      }
      long asleep = System.nanoTime();
      Thread.sleep(TICK_MILLIS);
      longestStall.accumulateAndGet(System.nanoTime() - asleep, Math::max);
    }
    return true;
  }

  /** The longest that the machine has kept {@link #await} from looking, in nanoseconds. */
  protected final long longestStall() {
    return longestStall.get();
  }

  /**
   * Notes a failed call. A fault explains it if it was in force anywhere during the call, or has
   * struck this connection of the client, which may never recover.
   */
  public final void failed(String client, String call, TimedClient.CallFailedException failure) {
    if (!faults.struck(client, failure.connectedAt)
        && !faults.struck(null, failure.calledAt)
        && unexplained.getAndIncrement() == 0) {
      firstUnexplained = "%s's %s: %s".formatted(client, call, failure.reason());
    }
  }

  /** Notes that a part of the run put nothing to the test, though the run goes on. */
  public final void markUntested(String reason) {
    untested = reason;
  }

  /** Tells of calls that failed with no fault to explain it, or else of what was not tested. */
  public final @Nullable String whyIncomplete() {
    return firstUnexplained == null
        ? untested
        : "%s failed with no fault in force, first %s"
            .formatted(TextFormat.count(unexplained.get(), "call"), firstUnexplained);
  }

  /** Throws {@link IncompleteRunException} if there is a reason {@linkplain #whyIncomplete why}. */
  public final void requireComplete() {
    String reason = whyIncomplete();
    if (reason != null) {
      throw new IncompleteRunException(reason);
    }
  }

  /** Notes that a case has come as far as its fault. */
  public final void markReached() {
    reached = true;
  }

  public final boolean reached() {
    return reached;
  }

  /** Why a violation that the run shows may be the machine's doing, if it may. */
  public @Nullable String whyTimingIsUntrusted() {
    return null;
  }

  /** Whether a slow machine can cause a violation such as the run's, so that it needs a repeat. */
  public boolean dependsOnTiming() {
    return true;
  }

  /** Whether the service was so slow that a case may have missed a violation. */
  public boolean wasSlow() {
    return false;
  }

  /** How many grants had a rival, if the service is a lock. */
  public long contended() {
    return 0;
  }

  /**
   * Ends the history. A fault that is only half applied is in it too, since it may explain an
   * overlap.
   */
  public History finish(Header header, Ending ending) {
    faults.inForce().forEach(FaultTracker.InjectedFault::end);
    return recorder.close(header, ending);
  }

  /** What to throw in place of an {@link InterruptedException}. It sets the thread's flag again. */
  public static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("the test was interrupted");
  }

  /** Closes the clients side by side, and waits a little for their drivers. */
  @Override
  public void close() {
    tasks.shutdownNow();
    var closing = parts.stream().flatMap(client -> client.connection.close().stream());
    long limit = Math.min(LONGEST_CLOSE.toNanos(), settings.callLimit().toNanos());
    CompletableFuture.allOf(closing.toArray(CompletableFuture<?>[]::new))
        // How a driver closes is no part of the history.
        .exceptionally(failure -> null)
        .completeOnTimeout(null, limit, TimeUnit.NANOSECONDS)
        .join();
    relays.forEach(Relay::close);
  }
}
