package dev.beforehand.faults.services.calls;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.live.LiveClients;
import dev.beforehand.faults.live.Stopwatch;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.faults.services.session.Credentials;
import dev.beforehand.faults.services.session.ReconnectingClient;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.faults.services.session.TimedClient;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.step.StepFunction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The clients of one run that calls any service, and the record of their calls. */
public final class CallSession extends ServiceSession<CallClient> {
  /** One try of a call. */
  interface Attempt {
    Completion make() throws InterruptedException;
  }

  private static final int CONNECTIONS_TRIED = 3;

  private final CallClient.Connector connector;
  private final List<Invocation> samples;
  private final Set<String> prepared = new HashSet<>();
  private int preparer;

  /** The samples are calls of each operation, on each key that the run is known to use. */
  CallSession(
      CallClient.Connector connector,
      List<Invocation> samples,
      ServiceSettings settings,
      RunningServers servers) {
    super(settings, servers);
    this.connector = connector;
    this.samples = samples;
  }

  @Override
  protected CallClient open(ClientSetup setup) throws Exception {
    return connector.connect(setup);
  }

  @Override
  protected void shut(CallClient adapter) throws Exception {
    adapter.close();
  }

  @Override
  public String activity(Cut.Phase phase) {
    return "operation";
  }

  /**
   * Each client calls each operation on a key of its own. The first then prepares the run's keys.
   */
  @Override
  public void check() throws InterruptedException {
    for (int client = relays.size() - 1; client >= 0; client--) {
      for (int tries = 1; ; tries++) {
        try {
          warmUp(client, key + "-check-" + client + "-" + tries);
          break;
        } catch (TimedClient.CallFailedException e) {
          if (tries == CONNECTIONS_TRIED) {
            throw cannotUse("call the service", e.reason());
          }
          connection(client).discard();
        }
      }
    }
    try {
      for (Invocation sample : samples) {
        prepare(keyOf(sample));
      }
    } catch (TimedClient.CallFailedException e) {
      throw cannotUse("prepare a key", e.reason());
    }
  }

  /**
   * Connects a client that no fault of the plan strikes, to prepare the keys that come up later.
   */
  void addPreparer() {
    preparer = relays.size();
    connect(servers.addresses(), settings.lease());
  }

  private void prepare(String own) throws TimedClient.CallFailedException, InterruptedException {
    synchronized (prepared) {
      if (!prepared.contains(own)) {
        try {
          connection(preparer).current().run(adapter -> adapter.prepare(own));
        } catch (TimedClient.CallFailedException e) {
          connection(preparer).discard();
          throw e;
        }
        prepared.add(own);
      }
    }
  }

  private void warmUp(int client, String own)
      throws TimedClient.CallFailedException, InterruptedException {
    TimedClient<CallClient> caller = connection(client).current();
    caller.connected();
    caller.run(adapter -> adapter.prepare(own));
    Set<String> called = new HashSet<>();
    long requests = relays.get(client).requests();
    for (Invocation sample : samples) {
      if (called.add(sample.name())) {
        // A read may be served from a cache.
        Runnable succeeded = sample.name().equals(Event.READ) ? () -> {} : watchCall(client);
        caller.call(adapter -> adapter.call(new Invocation(sample.name(), own, sample.argument())));
        succeeded.run();
      }
    }
    ServiceSettings.require(relays.get(client).requests() > requests, BYPASS);
  }

  /** The key at the service, which is new in each run. */
  private String keyOf(Invocation call) {
    return call.key() == null ? key : key + "-" + call.key();
  }

  /** Makes a call and records it. */
  Completion call(int client, Invocation call, boolean isFinal) throws InterruptedException {
    recordCall(client, call, isFinal);
    Completion end = send(client, call);
    recordEnd(client, call, end);
    return end;
  }

  /** Makes a call with no record. An exception of the adapter is an unknown outcome. */
  Completion send(int client, Invocation call) throws InterruptedException {
    ReconnectingClient<CallClient> connection = connection(client);
    Invocation own = new Invocation(call.name(), keyOf(call), call.argument());
    Completion end;
    gate(client).pass();
    try {
      prepare(keyOf(call));
      end =
          connection
              .current()
              .call(adapter -> toRecord(requireNonNull(adapter.call(own), "call returned null")));
      connection.succeeded();
    } catch (TimedClient.CallFailedException e) {
      String name = StepFunction.name(client);
      failed(name, call.name(), e);
      connection.failed(e, faults.struck(name, e.calledAt));
      end = Completion.info(e.reason());
    }
    gate(client).pass();
    return end;
  }

  /** The answer as plain data, with no credential in its error. */
  private static Completion toRecord(Completion end) {
    String error = end.error();
    return new Completion(
        end.outcome(),
        PlainValues.plain(end.result()),
        end.token(),
        end.lease(),
        error == null ? null : Credentials.removeFrom(error));
  }

  void recordCall(int client, Invocation call, boolean isFinal) {
    Event.Builder event =
        event(client, EventType.INVOKE, call).value(PlainValues.plain(call.argument()));
    recorder.add(isFinal ? event.extra(Event.FINAL, true) : event);
  }

  void recordEnd(int client, Invocation call, Completion end) {
    Event.Builder event =
        event(client, end.outcome(), call)
            .value(end.result())
            .token(end.token())
            .lease(end.lease());
    recorder.add(end.error() == null ? event : event.extra(Event.ERROR, end.error()));
  }

  private static Event.Builder event(int client, EventType type, Invocation call) {
    return Event.of(StepFunction.name(client), type).f(call.name()).key(call.key());
  }

  /**
   * Makes a call until its outcome is known, since a driver may need time to recover from a fault.
   *
   * @throws IncompleteRunException if it fails with no fault to explain it, or for too long
   */
  Completion insist(Attempt call) throws InterruptedException {
    Stopwatch waited = new Stopwatch();
    while (true) {
      Completion end = call.make();
      if (end.outcome() != EventType.INFO) {
        return end;
      }
      requireComplete();
      if (waited.nanos() > settings.patience().toNanos()) {
        throw new IncompleteRunException("a call kept failing: " + end.error());
      }
      TimeUnit.NANOSECONDS.sleep(2 * LiveClients.RETRY_NANOS);
    }
  }
}
