package dev.beforehand.examples.locks.etcd;

import dev.beforehand.examples.locks.servers.Explorations;
import dev.beforehand.harness.locks.LockExperiment;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class EtcdFailoverTest {
  private final LockExperiment lock =
      LockExperiment.of("etcd-cluster", EtcdLock::withToken, EtcdCluster.processes());

  @Test
  void itsLockOutlivesItsLeader() {
    lock.failover("hold primary-killed replication-healthy").runs(1).assertHolds();
  }

  @TestFactory
  List<DynamicTest> andEveryOtherFailover() {
    return Explorations.ifThorough("every failover", () -> lock.exploreFailover().assertHolds());
  }
}
