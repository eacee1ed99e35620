package dev.beforehand.examples.locks.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.common.exception.ErrorCode;
import io.etcd.jetcd.common.exception.EtcdException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** etcd's lock service. Each request has a lease of its own, in whole seconds. */
public final class EtcdLock implements LockClient.Renewing {
  private final ClientSetup setup;
  private final Client etcd;
  private final boolean readsKey;
  private volatile @Nullable Long lease;

  private EtcdLock(ClientSetup setup, boolean readsKey) {
    this.setup = setup;
    this.readsKey = readsKey;
    String[] endpoints =
        setup.servers().stream().map(server -> "http://" + server).toArray(String[]::new);
    etcd = Client.builder().endpoints(endpoints).build();
  }

  /** A client that takes the service's word for a grant. */
  public static EtcdLock plain(ClientSetup setup) {
    return new EtcdLock(setup, false);
  }

  /** A client that reads its key after each grant. The key's create revision is the token. */
  public static EtcdLock withToken(ClientSetup setup) {
    return new EtcdLock(setup, true);
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) throws Exception {
    var granted = etcd.getLeaseClient().grant(setup.lease().toSeconds()).get();
    lease = granted.getID();
    var request =
        etcd.getLockClient().lock(ByteSequence.from(setup.lock(), UTF_8), granted.getID());
    ByteSequence key = request.get(wait.toMillis(), MILLISECONDS).getKey();
    Grant grant = Grant.leased(Duration.ofSeconds(granted.getTTL()));
    if (!readsKey) {
      return Optional.of(grant);
    }
    List<KeyValue> own = etcd.getKVClient().get(key).get().getKvs();
    if (own.isEmpty()) {
      throw new IllegalStateException("the lock was granted, but its key is gone");
    }
    return Optional.of(grant.withToken(own.get(0).getCreateRevision()));
  }

  @Override
  public Optional<Duration> renew() throws Exception {
    try {
      var renewal = etcd.getLeaseClient().keepAliveOnce(requireNonNull(lease, "no lease yet"));
      return Optional.of(Duration.ofSeconds(renewal.get().getTTL()));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof EtcdException why && why.getErrorCode() == ErrorCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public boolean renewsWhileWaiting() {
    return true;
  }

  /** The key goes with its lease. */
  @Override
  public void release() throws Exception {
    long own = requireNonNull(lease);
    lease = null;
    etcd.getLeaseClient().revoke(own).get();
  }

  @Override
  public void close() {
    etcd.close();
  }
}
