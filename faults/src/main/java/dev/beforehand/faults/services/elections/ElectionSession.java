package dev.beforehand.faults.services.elections;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.services.ElectionClient;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.faults.services.session.TimedClient;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The candidates of one run of an election, and the record of who stands and who leads. */
public final class ElectionSession extends ServiceSession<ElectionClient> {
  private static final int STARTS_TRIED = 5;

  private final ElectionClient.Connector connector;

  // Guarded by the recorder's monitor.
  private final BitSet standing = new BitSet();
  private final BitSet leading = new BitSet();
  private boolean over;
  private long overlapSince;
  private long longestOverlap;

  ElectionSession(
      ElectionClient.Connector connector, ServiceSettings settings, RunningServers servers) {
    super(settings, servers);
    this.connector = connector;
  }

  @Override
  protected ElectionClient open(ClientSetup setup) throws Exception {
    return connector.connect(
        setup,
        new ElectionClient.Leadership() {
          @Override
          public void elected() {
            setLeading(setup.client(), true);
          }

          @Override
          public void steppedDown() {
            setLeading(setup.client(), false);
          }
        });
  }

  @Override
  protected void shut(ElectionClient adapter) throws Exception {
    adapter.close();
  }

  @Override
  public String keyWord() {
    return "election";
  }

  @Override
  public String activity(Cut.Phase phase) {
    return switch (phase) {
      case HOLD -> "term as leader";
      case RELEASE -> "stop";
      default -> "candidacy";
    };
  }

  /**
   * Has the first candidate lead and stop. Unlike other checks this one is recorded, since a
   * library may remember it when the candidate starts again.
   */
  @Override
  public void check() throws InterruptedException {
    for (int client = 0; client < relays.size(); client++) {
      awaitConnection(client);
    }
    recorder.startClock();
    long requests = relays.get(0).requests();
    Runnable elected = watchCall(0);
    // A library may connect and load its classes only now.
    long limit = 3 * settings.patience().toNanos();
    if (!stand(0) || !await(() -> leads(0), limit)) {
      throw cannotUse(
          "elect a leader",
          Objects.requireNonNullElse(
              whyIncomplete(),
              "the adapter did not say that it was elected in " + Durations.format(limit)));
    }
    elected.run();
    ServiceSettings.require(relays.get(0).requests() > requests, BYPASS);
    withdraw(0);
  }

  /** A library that is still loading its classes can be slow, so one error is no proof. */
  private void awaitConnection(int client) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        connection(client).current().connected();
        return;
      } catch (TimedClient.CallFailedException e) {
        if (tries == STARTS_TRIED) {
          throw cannotUse("connect a candidate", e.reason());
        }
        if (e.mode != TimedClient.FailureMode.HUNG) {
          connection(client).discard();
        }
      }
    }
  }

  /** A callback of a candidate that does not stand is late, and changes nothing. */
  private void setLeading(int client, boolean leads) {
    synchronized (recorder) {
      if (!over && standing.get(client) && leading.get(client) != leads) {
        record(client, leads ? Event.ELECTED : Event.STEP_DOWN);
        noteLeading(client, leads);
      }
    }
  }

  private void noteLeading(int client, boolean leads) {
    long now = recorder.now();
    if (leading.cardinality() > 1) {
      longestOverlap = Math.max(longestOverlap, now - overlapSince);
    } else {
      overlapSince = now;
    }
    leading.set(client, leads);
  }

  private void record(int client, String f) {
    recorder.add(Event.of(StepFunction.name(client), EventType.LOCAL).f(f));
  }

  boolean stands(int client) {
    synchronized (recorder) {
      return standing.get(client);
    }
  }

  boolean leads(int client) {
    synchronized (recorder) {
      return leading.get(client);
    }
  }

  /** The first candidate that leads, or -1. */
  int leader() {
    synchronized (recorder) {
      return leading.nextSetBit(0);
    }
  }

  /** Starts a candidate that does not stand, and tells whether that went without an error. */
  boolean stand(int client) throws InterruptedException {
    synchronized (recorder) {
      if (standing.get(client)) {
        return true;
      }
      record(client, Event.STAND);
      standing.set(client);
    }
    if (!call(client, "start", ElectionClient::start)) {
      withdraw(client);
      return false;
    }
    return true;
  }

  /** Likewise, again after an error, since a driver may need time to recover from a fault. */
  void insistOnStanding(int client) throws InterruptedException {
    for (int tries = 1; !stand(client); tries++) {
      if (tries == STARTS_TRIED) {
        throw new IncompleteRunException(StepFunction.name(client) + "'s start kept failing");
      }
    }
  }

  /** Stops a candidate that stands, and gives its last callbacks time to come. */
  void withdraw(int client) throws InterruptedException {
    synchronized (recorder) {
      if (!standing.get(client)) {
        return;
      }
      record(client, Event.WITHDRAW);
      standing.clear(client);
      noteLeading(client, false);
    }
    call(client, "stop", ElectionClient::stop);
    TimeUnit.NANOSECONDS.sleep(settings.lease().toNanos() / 10);
  }

  private boolean call(int client, String name, TimedClient.AdapterTask<ElectionClient> task)
      throws InterruptedException {
    try {
      connection(client).current().run(task);
      return true;
    } catch (TimedClient.CallFailedException e) {
      failed(StepFunction.name(client), name, e);
      if (e.mode == TimedClient.FailureMode.HUNG) {
        throw new IncompleteRunException(
            "%s's %s had %s".formatted(StepFunction.name(client), name, e.reason()));
      }
      return false;
    }
  }

  boolean awaitLeading(int client) throws InterruptedException {
    return await(() -> leads(client), settings.patience().toNanos());
  }

  /**
   * The end of a run, once its faults have healed. Someone must lead. Each of these candidates that
   * lives must then lead when the others have stopped, and the first again after it has stopped and
   * started.
   */
  Ending requireLeaders(List<Integer> candidates) throws InterruptedException {
    List<Integer> alive = candidates.stream().filter(client -> !isKilled(client)).toList();
    if (alive.stream().noneMatch(this::stands)) {
      insistOnStanding(alive.get(0));
    }
    if (!await(() -> leader() >= 0, settings.patience().toNanos())) {
      return gaveUp();
    }
    // A request that the fault held back may yet make a second leader.
    await(() -> false, settings.lease().toNanos() / 2);
    for (int client : alive) {
      insistOnStanding(client);
      for (int other : alive) {
        if (other != client) {
          withdraw(other);
        }
      }
      if (!awaitLeading(client)) {
        return gaveUp();
      }
      if (client == alive.get(0)) {
        withdraw(client);
        insistOnStanding(client);
        if (!awaitLeading(client)) {
          return gaveUp();
        }
      }
    }
    withdraw(alive.get(alive.size() - 1));
    return Ending.SETTLED;
  }

  /** The ending of a run that has waited for a leader for its whole patience. */
  Ending gaveUp() {
    return Ending.gaveUp(recorder.now(), settings.patience().toNanos());
  }

  @Override
  public void kill(int client) {
    synchronized (recorder) {
      super.kill(client);
      standing.clear(client);
      noteLeading(client, false);
    }
  }

  /**
   * A leader's callback is late by as long as its thread stalls, and the harness sees only its own.
   */
  @Override
  public @Nullable String whyTimingIsUntrusted() {
    synchronized (recorder) {
      noteLeading(0, leading.get(0));
      return longestOverlap > 0 && longestOverlap < 2 * longestStall()
          ? "two led at once for %s, but this machine stalled for %s"
              .formatted(Durations.format(longestOverlap), Durations.format(longestStall()))
          : null;
    }
  }

  @Override
  public History finish(Header header, Ending ending) {
    synchronized (recorder) {
      over = true;
    }
    return super.finish(header, ending);
  }
}
