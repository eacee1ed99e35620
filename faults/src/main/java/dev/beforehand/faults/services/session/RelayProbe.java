package dev.beforehand.faults.services.session;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.proxy.Relay;
import dev.beforehand.faults.run.RootCause;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * Finds a call that takes its effect round the client's relay, though other requests pass it, as
 * when a client asks Sentinel through its relay and then goes straight to the master.
 *
 * <p>It lets the call's replies through one at a time. If the effect came through the relay, it can
 * be seen while a reply is still held back. If the call has returned with its effect, and has sent
 * nothing since the last reply, at which the effect was not there, the effect came by another way.
 */
public final class RelayProbe implements Relay.Tap {
  /** An observer that waits this long is blocked by what the call has begun at the server. */
  private static final Duration BLOCKED = Duration.ofSeconds(3);

  private final ServiceSession<?> session;
  private final Relay relay;
  private volatile boolean replyWaits;

  // Guarded by this.
  private boolean holding;
  private long turn;

  /** A probe of the session's first client. */
  public RelayProbe(ServiceSession<?> session) {
    this.session = session;
    relay = session.relays.get(0);
    relay.tap(this);
  }

  @Override
  public boolean arrived(Relay.Connection connection, Relay.Flow flow, byte[] bytes) {
    if (flow == Relay.Flow.REPLIES) {
      try {
        awaitTurn(true);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    return true;
  }

  /** A close may be how a call takes effect, so it waits for the next turn too. */
  @Override
  public void closing(Relay.Flow flow) throws InterruptedException {
    awaitTurn(false);
  }

  private synchronized void awaitTurn(boolean isReply) throws InterruptedException {
    replyWaits |= isReply;
    for (long own = turn; holding && own == turn; ) {
      wait();
    }
  }

  /** Lets the replies that wait go on, and says whether to hold back later ones. */
  private synchronized void nextTurn(boolean holds) {
    holding = holds;
    replyWaits = false;
    turn++;
    notifyAll();
  }

  /**
   * Makes the call, and tells whether it went round the relay.
   *
   * @param hasEffect asks the service, through another client, whether the call has taken effect
   */
  public boolean isBypassedBy(Callable<?> call, Callable<Boolean> hasEffect)
      throws InterruptedException {
    nextTurn(true);
    long requests = relay.requests();
    Future<?> made = session.inBackground(call);
    Future<Boolean> seen = CompletableFuture.completedFuture(false);
    boolean bypassed = false;
    long end = System.nanoTime() + session.settings.patience().toNanos();
    try {
      while (System.nanoTime() - end < 0) {
        session.await(() -> made.isDone() || replyWaits, BLOCKED.toNanos());
        if (made.isDone()) {
          // A driver may send its request only after the call has returned.
          bypassed =
              isSilentSince(requests)
                  && isTrue(session.inBackground(hasEffect))
                  && isSilentSince(requests);
          break;
        }
        seen = session.inBackground(hasEffect);
        if (!ServiceSession.ends(seen, BLOCKED) || isTrue(seen)) {
          break;
        }
        requests = relay.requests();
        nextTurn(true);
      }
    } finally {
      nextTurn(false);
    }
    session.join(made);
    session.join(seen);
    return bypassed;
  }

  private boolean isSilentSince(long requests) {
    return !replyWaits && relay.requests() == requests;
  }

  private static boolean isTrue(Future<Boolean> answer) throws InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new IncompleteRunException(RootCause.describe(e));
    }
  }
}
