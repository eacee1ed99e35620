package dev.beforehand.harness.locks;

import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.LockShape;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.harness.services.ServiceExperiment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A real lock, the faults to put it under, and what to expect. {@link #explore} cuts each request
 * and reply of its calls in turn, with a rival and a third client. A random plan or a script makes
 * 3 runs by default. It judges {@code single-grant}, {@code no-lost-update}, {@code progress},
 * {@code fencing} for a lock with tokens, and {@code renewal} for one that its driver renews. Only
 * plans and scripts judge {@code within-lease} by default, since a client that is cut off outlives
 * any lease.
 *
 * <pre>{@code
 * LockExperiment.of("redis", RedisLock::new, "localhost:6379").explore().assertHolds();
 * }</pre>
 */
public final class LockExperiment extends ServiceExperiment<LockExperiment, LockReport> {
  private final LockSubject lock;

  private LockExperiment(
      String name, LockSubject lock, ServerCluster.@Nullable Layout cluster, String... servers) {
    super(name, lock, cluster, servers);
    this.lock = lock;
  }

  /**
   * An experiment on the lock that these servers keep.
   *
   * @param name what to call the lock in reports and in the names of their files
   * @param servers each as {@code host:port}
   */
  public static LockExperiment of(String name, LockClient.Connector connector, String... servers) {
    return new LockExperiment(name, new LockSubject(connector), null, servers);
  }

  /** An experiment on the lock of a cluster that the harness starts. */
  public static LockExperiment of(
      String name, LockClient.Connector connector, ServerCluster.Layout cluster) {
    return new LockExperiment(name, new LockSubject(connector), cluster);
  }

  /** A scenario to play in each run, in place of a random plan. */
  public LockExperiment script(String title, Script.Steps steps) {
    return playScript(title, steps);
  }

  /** Says that the lock is a semaphore. The adapter must give it this many permits. */
  public LockExperiment permits(int count) {
    lock.shape = new LockShape(lock.shape.names(), count);
    return this;
  }

  /**
   * How many locks a random plan or a script uses side by side. Client i uses lock i modulo this.
   * The default is 1.
   */
  public LockExperiment names(int count) {
    lock.shape = new LockShape(count, lock.shape.permits());
    return this;
  }

  /**
   * The longest that a holder works between its read and its write. The default is 20 ms. One that
   * a random fault is aimed at works on for half of the lease that it has left, or, with no lease,
   * until after the fault.
   */
  public LockExperiment hold(Duration longest) {
    lock.hold = longest;
    return this;
  }

  /** How many contended grants a run with a random plan has at least. The default is 100. */
  public LockExperiment grants(int count) {
    lock.grants = count;
    return this;
  }

  /** Makes the resource refuse a read or a write whose token is lower than one that it has seen. */
  public LockExperiment fenced() {
    lock.fenced = true;
    return this;
  }
}
