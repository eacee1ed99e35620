package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The clients of one run on a real lock, with the counter that it guards. */
public final class LockSession extends ServiceSession<LockClient> {
  public final LockRunSettings setup;
  public final RunProgress progress;
  public final List<ClientWorker> clients = new ArrayList<>();
  final GuardedCounter counter;
  private final List<PreflightCheck.Result> checked = new ArrayList<>();
  private volatile boolean heldForLong;
  private volatile boolean testingRenewals;
  private volatile @Nullable String stall;

  public LockSession(LockRunSettings setup, RunningServers servers) {
    super(setup.service(), servers);
    this.setup = setup;
    progress = new RunProgress(setup);
    counter = new GuardedCounter(recorder, setup.fenced(), setup.keys());
    recorder.follow(setup.keys(), progress::observe);
  }

  @Override
  protected LockClient open(ClientSetup own) throws Exception {
    return setup.connector().connect(own);
  }

  @Override
  protected void shut(LockClient adapter) throws Exception {
    adapter.close();
  }

  @Override
  protected String keyOf(int client) {
    return setup.shape().nameOf(client, key);
  }

  /** The first client goes last, so that its connections have not been idle when a cut strikes. */
  @Override
  public void check() throws InterruptedException {
    for (int client = relays.size() - 1; client >= 0; client--) {
      checked.add(0, PreflightCheck.run(this, client));
    }
  }

  /** What the first client was granted in the check. */
  public Grant usualGrant() {
    return checked.get(0).grant();
  }

  /** Starts the run's clock and the clients' threads, and returns the clock's origin. */
  public long start(AttemptPace pace, SplittableRandom random) {
    for (int client = 0; client < relays.size(); client++) {
      clients.add(new ClientWorker(client, this, checked.get(client), pace, random.split()));
    }
    return recorder.startClock();
  }

  /**
   * Has one client hold the lock for several leases with no fault, while a rival keeps asking. That
   * tests a driver's own renewals, unless the machine stalls, which the gaps between the rival's
   * attempts show.
   */
  public void holdForLong(ClientWorker holder, ClientWorker rival) throws InterruptedException {
    heldForLong = true;
    testingRenewals = true;
    holder.takeFreeLock();
    testingRenewals = false;
    holder.read();
    long until = recorder.now() + 3 * Math.min(holder.lease(), setup.patience().toNanos());
    long asked = holder.attemptedAt();
    long longestGap = 0;
    while (!rival.holds() && recorder.now() < until) {
      TimeUnit.NANOSECONDS.sleep(holder.lease() / 20);
      rival.tryOnce(Duration.ofNanos(holder.lease() / 20));
      long now = recorder.now();
      longestGap = Math.max(longestGap, now - asked);
      asked = now;
    }
    if (rival.holds() && longestGap > holder.lease() / 2) {
      stall =
          "the machine or the server stalled for %s while a lease was to be renewed"
              .formatted(Durations.format(longestGap));
    }
    rival.read();
    for (ClientWorker client : List.of(rival, holder)) {
      client.write();
      client.release();
    }
  }

  /** Only the grant of a long hold is recorded as renewed, since no other is watched for stalls. */
  boolean isTestingRenewals() {
    return testingRenewals;
  }

  @Override
  public @Nullable String whyTimingIsUntrusted() {
    return stall;
  }

  @Override
  public boolean dependsOnTiming() {
    return heldForLong || wasSlow();
  }

  /** Whether a grant that no fault struck took half its lease or more. */
  @Override
  public boolean wasSlow() {
    return clients.stream().anyMatch(client -> client.slowestGrant() >= client.lease() / 2);
  }

  @Override
  public long contended() {
    return progress.contended();
  }

  @Override
  public void kill(int client) {
    clients.get(client).kill();
  }

  @Override
  public String keyWord() {
    return "lock";
  }

  @Override
  public String activity(Cut.Phase phase) {
    return switch (phase) {
      case TAKEOVER -> "takeover of an expired lock";
      case HOLD -> "idle hold";
      case RENEW -> "renewal";
      case RELEASE -> "release";
      default -> "acquire";
    };
  }

  @Override
  public String meanwhile(int client) {
    Set<String> rivals = new TreeSet<>(progress.holders());
    rivals.remove(StepFunction.name(client));
    return rivals.isEmpty()
        ? ""
        : " while "
            + String.join(" and ", rivals)
            + (rivals.size() == 1 ? " holds" : " hold")
            + " the lock";
  }

  @Override
  public History finish(Header header, Ending ending) {
    clients.forEach(ClientWorker::stopRenewer);
    return super.finish(header, ending);
  }

  @Override
  public void close() {
    clients.forEach(ClientWorker::halt);
    super.close();
  }
}
