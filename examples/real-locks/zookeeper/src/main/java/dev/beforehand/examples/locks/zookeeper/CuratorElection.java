package dev.beforehand.examples.locks.zookeeper;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.ElectionClient;
import java.io.IOException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.jspecify.annotations.Nullable;

/** Curator's {@code LeaderLatch}. A latch is used once, so each start makes a new one. */
public final class CuratorElection implements ElectionClient, LeaderLatchListener {
  private final CuratorFramework curator;
  private final String path;
  private final Leadership leadership;
  private @Nullable LeaderLatch latch;

  public CuratorElection(ClientSetup setup, Leadership leadership) {
    curator = Curators.start(setup);
    path = "/" + setup.lock();
    this.leadership = leadership;
  }

  @Override
  public void start() throws Exception {
    latch = new LeaderLatch(curator, path);
    latch.addListener(this);
    latch.start();
  }

  @Override
  public void isLeader() {
    leadership.elected();
  }

  @Override
  public void notLeader() {
    leadership.steppedDown();
  }

  @Override
  public void stop() throws IOException {
    requireNonNull(latch).close();
  }

  @Override
  public void close() {
    curator.close();
  }
}
