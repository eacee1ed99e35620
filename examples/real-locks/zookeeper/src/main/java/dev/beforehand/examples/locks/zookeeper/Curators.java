package dev.beforehand.examples.locks.zookeeper;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.CallClient;
import java.util.function.Function;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.atomic.DistributedAtomicLong;
import org.apache.curator.retry.RetryNTimes;

/** Curator's client, with the lease as its session timeout, and its counter. */
public final class Curators {
  private Curators() {}

  static CuratorFramework start(ClientSetup setup) {
    int timeout = (int) setup.lease().toMillis();
    CuratorFramework curator =
        CuratorFrameworkFactory.builder()
            .connectString(setup.server().toString())
            // Else Curator would learn the servers' own addresses, and go round the relay.
            .ensembleTracker(false)
            .sessionTimeoutMs(timeout)
            .connectionTimeoutMs(timeout)
            .retryPolicy(new RetryNTimes(3, 100))
            .build();
    curator.start();
    return curator;
  }

  /** The increment of a {@code DistributedAtomicLong}. */
  public static CallClient increment(ClientSetup setup) {
    CuratorFramework curator = start(setup);
    Function<String, DistributedAtomicLong> counter =
        key -> new DistributedAtomicLong(curator, "/" + key, new RetryNTimes(3, 10));
    return CallClient.of(
        key -> counter.apply(key).initialize(0L),
        key -> counter.apply(key).increment().succeeded(),
        key -> counter.apply(key).get().postValue(),
        curator);
  }
}
