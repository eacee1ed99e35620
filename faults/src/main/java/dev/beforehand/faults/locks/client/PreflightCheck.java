package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;

/**
 * Checks, before anything is recorded, that a client can take, renew and release the lock, and that
 * faults will reach it. It also keeps the driver's slow first calls out of the run.
 */
final class PreflightCheck {
  private static final int CONNECTIONS_TRIED = 3;

  private PreflightCheck() {}

  /** What the check showed of a client: its exclusive grant, and whether it has a shared mode. */
  record Result(Grant grant, boolean readWrite) {}

  /**
   * Takes one turn, and with a read-write lock a shared one too. A driver that is still loading its
   * classes can miss a short lease, so one error is no proof.
   *
   * @throws InputException if a run would test nothing
   */
  static Result run(LockRunSettings setup, ReconnectingClient connection, Relay relay)
      throws InterruptedException {
    long end = System.nanoTime() + setup.patience().toNanos();
    int failures = 0;
    InputException problem =
        setup.cannotUse(
            "take and release",
            "it was not granted in " + Durations.format(setup.patience().toNanos()));
    do {
      String verb = "take and release";
      try {
        TimedClient client = connection.current();
        LockClient lock = client.connected();
        long requests = relay.requests();
        Grant grant = client.tryAcquire(setup.longWait(), false).orElse(null);
        if (grant != null) {
          boolean renewed = true;
          if (lock instanceof LockClient.Renewing renewing) {
            verb = "renew";
            renewed = renew(client, renewing);
            verb = "take and release";
          }
          client.release(false);
          if (renewed) {
            requireTestable(setup, grant, relay.requests() > requests);
            boolean readWrite = lock instanceof LockClient.ReadWrite;
            if (readWrite) {
              verb = "share";
              takeSharedTurn(setup, client);
            }
            return new Result(grant, readWrite);
          } else if (++failures == CONNECTIONS_TRIED) {
            throw setup.cannotUse(
                "renew", "renew says that the lease is over, right after the grant");
          }
        }
      } catch (TimedClient.CallFailedException e) {
        // A call that failed may have left the lock taken, so it explains later refusals too.
        problem = setup.cannotUse(verb, e.reason());
        if (++failures == CONNECTIONS_TRIED) {
          throw problem;
        }
        connection.discard();
      }
      Thread.sleep(10);
    } while (System.nanoTime() - end <= 0);
    throw problem;
  }

  /** If the renewal throws, the lock is released, or the next try would wait for its lease. */
  private static boolean renew(TimedClient client, LockClient.Renewing lock)
      throws TimedClient.CallFailedException, InterruptedException {
    try {
      return client.renew(lock, false, () -> true).isPresent();
    } catch (TimedClient.CallFailedException e) {
      if (e.mode != TimedClient.FailureMode.HUNG) {
        client.release(false);
      }
      throw e;
    }
  }

  private static void takeSharedTurn(LockRunSettings setup, TimedClient client)
      throws TimedClient.CallFailedException, InterruptedException {
    if (setup.shape().permits() > 1) {
      throw new InputException("permits are for a semaphore, and this is a read-write lock");
    }
    // A refusal is left for the run to judge.
    if (client.tryAcquire(setup.longWait(), true).isPresent()) {
      client.release(true);
    }
  }

  private static void requireTestable(LockRunSettings setup, Grant grant, boolean relayed) {
    if (!relayed) {
      throw new InputException(
          "the client does not connect to the addresses in its ClientSetup, so no fault would reach it");
    }
    if (setup.fenced() && grant.token() == null) {
      throw new InputException("this lock gives no fencing token, so no resource can honour one");
    }
  }
}
