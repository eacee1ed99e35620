package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.toxiproxy.ProxyGroup;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks, before anything is recorded, that each client can take the lock and that faults will
 * reach it. It also keeps the drivers' slow first calls out of the run.
 */
record PreflightCheck(
    LockRunSettings setup, ProxyGroup network, List<ReconnectingClient> connections) {
  private static final long MAX_LAG_MILLIS = 100;
  private static final int CONNECTIONS_TRIED = 3;

  /**
   * Tells whether the lock gives fencing tokens.
   *
   * @throws InputException if a run would test nothing
   */
  boolean run() throws InterruptedException {
    // All connect at once.
    connections.forEach(ReconnectingClient::current);
    boolean tokens = false;
    for (ReconnectingClient connection : connections) {
      tokens |= takeTurn(connection).token() != null;
    }
    if (setup.fenced() && !tokens) {
      throw new InputException("this lock gives no fencing token, so no resource can honour one");
    }
    requireProxies();
    return tokens;
  }

  /**
   * A driver that is still loading its classes can miss a short lease, so one error is no proof.
   */
  private Grant takeTurn(ReconnectingClient connection) throws InterruptedException {
    long end = System.nanoTime() + setup.patience().toNanos();
    int failures = 0;
    do {
      try {
        Optional<Grant> grant = connection.current().tryAcquire(setup.attemptWait());
        if (grant.isPresent()) {
          connection.current().release();
          return grant.get();
        }
      } catch (TimedClient.CallFailedException e) {
        if (++failures == CONNECTIONS_TRIED || System.nanoTime() - end > 0) {
          InputException problem = cannotTake(e.reason());
          problem.initCause(e.getCause());
          throw problem;
        }
        connection.discard();
      }
      Thread.sleep(10);
    } while (System.nanoTime() - end <= 0);
    throw cannotTake("it was not granted in " + Durations.format(setup.patience().toNanos()));
  }

  /**
   * Checks that the client uses its proxy: with a delay on the proxy, a turn must take that long. A
   * slow machine can hide a bypass, but cannot fake one.
   */
  private void requireProxies() throws InterruptedException {
    long lag = Math.min(MAX_LAG_MILLIS, setup.lease().toMillis() / 20) * Durations.MILLISECOND;
    List<Runnable> heals =
        Stream.of(ToxicDirection.values())
            .map(way -> network.apply((from, to) -> from == 0, proxy -> proxy.delay(way, lag, 0)))
            .toList();
    long start = System.nanoTime();
    takeTurn(connections.get(0));
    long took = System.nanoTime() - start;
    heals.forEach(Runnable::run);
    if (took < lag) {
      throw new InputException(
          "the client does not connect to the addresses in its ClientSetup, so no fault would reach it");
    }
  }

  private InputException cannotTake(String reason) {
    String servers = String.join(", ", setup.servers().stream().map(Address::toString).toList());
    return new InputException(
        "cannot take and release the lock at %s, even with no fault and no rival: %s"
            .formatted(servers, reason));
  }
}
