package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.services.session.ReconnectingClient;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.TimedClient;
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
  static Result run(LockSession session, int number) throws InterruptedException {
    LockRunSettings setup = session.setup;
    ReconnectingClient<LockClient> connection = session.connection(number);
    Relay relay = session.relays.get(number);
    long end = System.nanoTime() + setup.patience().toNanos();
    int failures = 0;
    InputException problem =
        session.cannotUse(
            "take and release the lock",
            "it was not granted in " + Durations.format(setup.patience().toNanos()));
    do {
      String verb = "take and release";
      try {
        TimedClient<LockClient> client = connection.current();
        LockClient lock = client.connected();
        long requests = relay.requests();
        Runnable acquired = session.watchCall(number);
        Grant grant = client.call(LockCalls.tryAcquire(setup.longWait(), false)).orElse(null);
        if (grant != null) {
          acquired.run();
          boolean renewed = true;
          if (lock instanceof LockClient.Renewing) {
            verb = "renew";
            renewed = renew(client);
            verb = "take and release";
          }
          Runnable released = session.watchCall(number);
          client.run(LockCalls.release(false));
          released.run();
          if (renewed) {
            requireTestable(setup, grant, relay.requests() > requests);
            boolean readWrite = lock instanceof LockClient.ReadWrite;
            if (readWrite) {
              verb = "share";
              takeSharedTurn(setup, client);
            }
            return new Result(grant, readWrite);
          } else if (++failures == CONNECTIONS_TRIED) {
            throw session.cannotUse(
                "renew the lock", "renew says that the lease is over, right after the grant");
          }
        }
      } catch (TimedClient.CallFailedException e) {
        // A call that failed may have left the lock taken, so it explains later refusals too.
        problem = session.cannotUse(verb + " the lock", e.reason());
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
  private static boolean renew(TimedClient<LockClient> client)
      throws TimedClient.CallFailedException, InterruptedException {
    try {
      return client.call(LockCalls.renew(() -> true)).isPresent();
    } catch (TimedClient.CallFailedException e) {
      if (e.mode != TimedClient.FailureMode.HUNG) {
        client.run(LockCalls.release(false));
      }
      throw e;
    }
  }

  private static void takeSharedTurn(LockRunSettings setup, TimedClient<LockClient> client)
      throws TimedClient.CallFailedException, InterruptedException {
    if (setup.shape().permits() > 1) {
      throw new InputException("permits are for a semaphore, and this is a read-write lock");
    }
    // A refusal is left for the run to judge.
    if (client.call(LockCalls.tryAcquire(setup.longWait(), true)).isPresent()) {
      client.run(LockCalls.release(true));
    }
  }

  private static void requireTestable(LockRunSettings setup, Grant grant, boolean relayed) {
    if (!relayed) {
      throw new InputException(ServiceSession.BYPASS);
    }
    if (setup.fenced() && grant.token() == null) {
      throw new InputException("this lock gives no fencing token, so no resource can honour one");
    }
  }
}
