package dev.beforehand.examples.locks.zookeeper;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.zookeeper.data.Stat;

/** Curator's mutex. The session timeout is the lease, and the node's creation zxid the token. */
public final class CuratorLock extends InterProcessMutex implements LockClient {
  private final CuratorFramework curator;

  private CuratorLock(CuratorFramework curator, String path) {
    super(curator, path);
    this.curator = curator;
  }

  public static CuratorLock connect(ClientSetup setup) {
    return new CuratorLock(Curators.start(setup), "/" + setup.lock());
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
