package dev.beforehand.examples.locks.zookeeper;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.data.Stat;

/** Curator's mutex. The session timeout is the lease, and the node's creation zxid the token. */
public final class CuratorLock extends InterProcessMutex implements LockClient {
  private final CuratorFramework curator;

  private CuratorLock(CuratorFramework curator, String path) {
    super(curator, path);
    this.curator = curator;
  }

  public static CuratorLock connect(ClientSetup setup) {
    int timeout = (int) setup.lease().toMillis();
    CuratorFramework curator =
        CuratorFrameworkFactory.builder()
            .connectString(setup.server().toString())
            // Else Curator would learn the servers' own addresses, and go round the proxy.
            .ensembleTracker(false)
            .sessionTimeoutMs(timeout)
            .connectionTimeoutMs(timeout)
            .retryPolicy(new RetryNTimes(3, 100))
            .build();
    curator.start();
    return new CuratorLock(curator, "/" + setup.lock());
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) throws Exception {
    if (!acquire(wait.toMillis(), MILLISECONDS)) {
      return Optional.empty();
    }
    Stat node = new Stat();
    curator.getData().storingStatIn(node).forPath(getLockPath());
    int timeout = curator.getZookeeperClient().getLastNegotiatedSessionTimeoutMs();
    return Optional.of(Grant.leased(Duration.ofMillis(timeout)).withToken(node.getCzxid()));
  }

  @Override
  public void close() {
    curator.close();
  }
}
