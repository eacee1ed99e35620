package dev.beforehand.harness;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * Spanner's commit wait: a stamp is the latest that the true time can be, and is given out once
 * that has surely passed. With {@code hasty} it waits for one and a half times the error, and not
 * twice.
 */
public final class CommitWait implements Protocol<Long, String> {
  static final Duration ERROR = Duration.ofMillis(8);

  private final boolean hasty;

  public CommitWait(Parameters parameters) {
    hasty = parameters.flag("hasty", false);
  }

  @Override
  public Traits traits() {
    return Traits.globalClock().withoutClock().maxClockError(ERROR);
  }

  @Override
  public Long initial(Context<String> context) {
    return 0L;
  }

  @Override
  public Long onRequest(Long none, Context<String> context) {
    context.setTimer("wait", ERROR.multipliedBy(hasty ? 6 : 9).dividedBy(4));
    return context.now() + ERROR.toNanos();
  }

  @Override
  public Long onTimer(Long latest, String timer, Context<String> context) {
    context.answer(16 * latest + context.self());
    return 0L;
  }

  @Override
  public Long onMessage(Long state, Received<String> received, Context<String> context) {
    return state;
  }
}
