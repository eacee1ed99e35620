package dev.beforehand.harness.locks;

import static dev.beforehand.harness.locks.KeyValueServer.NO;
import static dev.beforehand.harness.locks.KeyValueServer.YES;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A lock on a majority of {@link KeyValueServer}s, with at most one of the usual mistakes. */
class KeyValueLock implements LockClient.Renewing {
  enum Flaw {
    NONE,
    /** After an error, release tries again and deletes whatever is there. */
    RESENDS_DELETE,
    /** Release reads the owner, and then deletes. */
    CHECKS_THEN_DELETES,
    /** Acquire sets the key, and then its expiry. */
    SETS_THEN_EXPIRES,
    /** After an error, acquire takes a key that exists for its own. */
    TRUSTS_RETRY,
    /** After an error, acquire deletes the key in case it was set. */
    CLEANS_UP_BLINDLY,
    /** Acquire counts a server that fails as a vote. */
    COUNTS_ERRORS,
    /** Renew extends whoever's key is there. */
    RENEWS_BLINDLY,
    /** The expiry is in the value, and a client that finds it past deletes the key. */
    DELETES_EXPIRED,
    /** Renew checks the owner, and extends nothing. */
    RENEWS_NOTHING,
    /** The key is set for a third of the lease. */
    SHORT_LEASE
  }

  private static final long FOR_EVER = Duration.ofDays(1).toMillis();

  private final ClientSetup setup;
  private final Flaw flaw;
  private final long lease;
  private final List<KeyValueServer.Driver> servers;
  private String owner = "";

  KeyValueLock(ClientSetup setup, Flaw flaw) {
    this.setup = setup;
    this.flaw = flaw;
    lease = setup.lease().toMillis();
    servers = setup.servers().stream().map(KeyValueServer.Driver::new).toList();
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) throws IOException {
    owner = (System.nanoTime() + setup.lease().toNanos()) + "/" + UUID.randomUUID();
    if (isMajority(this::acquire)) {
      return Optional.of(Grant.leased(setup.lease()));
    }
    if (servers.size() > 1) {
      release();
    }
    return Optional.empty();
  }

  private boolean acquire(KeyValueServer.Driver server) throws IOException {
    try {
      return switch (flaw) {
        case SETS_THEN_EXPIRES -> ask(server, "SETNX", FOR_EVER) && ask(server, "EXPIREOWN", lease);
        case SHORT_LEASE -> ask(server, "SETNX", lease / 3);
        case DELETES_EXPIRED -> ask(server, "SETNX", FOR_EVER) || takeOver(server);
        default -> ask(server, "SETNX", lease);
      };
    } catch (IOException e) {
      if (flaw == Flaw.TRUSTS_RETRY) {
        return ask(server, "SETNX", lease) || !read(server).equals(NO);
      } else if (flaw == Flaw.CLEANS_UP_BLINDLY) {
        ask(server, "DEL", 0);
      } else if (flaw == Flaw.COUNTS_ERRORS) {
        return true;
      }
      throw e;
    }
  }

  private boolean takeOver(KeyValueServer.Driver server) throws IOException {
    String value = read(server);
    if (!value.equals(NO) && Long.parseLong(value.split("/", -1)[0]) - System.nanoTime() < 0) {
      ask(server, "DEL", 0);
      return ask(server, "SETNX", FOR_EVER);
    }
    return false;
  }

  @Override
  public Optional<Duration> renew() throws IOException {
    boolean renewed =
        isMajority(
            server ->
                switch (flaw) {
                  case RENEWS_BLINDLY -> ask(server, "EXPIRE", lease);
                  case RENEWS_NOTHING -> read(server).equals(owner);
                  default -> ask(server, "EXPIREOWN", lease);
                });
    return renewed ? Optional.of(setup.lease()) : Optional.empty();
  }

  @Override
  public void release() throws IOException {
    isMajority(this::release);
  }

  private boolean release(KeyValueServer.Driver server) throws IOException {
    try {
      return flaw == Flaw.CHECKS_THEN_DELETES
          ? read(server).equals(owner) && ask(server, "DEL", 0)
          : ask(server, "DELOWN", 0);
    } catch (IOException e) {
      if (flaw == Flaw.RESENDS_DELETE) {
        return ask(server, "DEL", 0);
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    for (KeyValueServer.Driver server : servers) {
      server.close();
    }
  }

  private interface Vote {
    boolean of(KeyValueServer.Driver server) throws IOException;
  }

  private boolean isMajority(Vote vote) throws IOException {
    int votes = 0;
    for (KeyValueServer.Driver server : servers) {
      votes += vote.of(server) ? 1 : 0;
    }
    return votes > servers.size() / 2;
  }

  private boolean ask(KeyValueServer.Driver server, String command, long millis)
      throws IOException {
    return server.call(command, setup.lock(), owner, millis).equals(YES);
  }

  private String read(KeyValueServer.Driver server) throws IOException {
    return server.call("GET", setup.lock(), owner, 0);
  }
}
