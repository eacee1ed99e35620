package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the messages of half the links, or of half the kinds, often late or lost. So a quorum is
 * gathered slowly, while its first members go on and even restart.
 */
final class MessageLags implements ReactiveTechnique {
  private final ReactiveRun run;
  private final List<FaultKind> kinds;
  private final double rate;
  private final int salt;
  // The lag of each link, or null if the kind of a message decides.
  private final long @Nullable [] linkLags;
  private final long[] heldUntil;

  /** Lags that strike this share of the chosen messages. */
  MessageLags(ReactiveRun run, List<FaultKind> kinds, double rate) {
    this.run = run;
    this.kinds = kinds;
    this.rate = rate;
    this.salt = run.random.nextInt();
    this.heldUntil = new long[run.scenario.nodes() * run.scenario.nodes()];
    this.linkLags = run.random.nextInt(3) == 0 ? new long[heldUntil.length] : null;
    if (linkLags != null) {
      Arrays.setAll(linkLags, link -> run.random.nextBoolean() ? 0 : run.drawLength());
    }
  }

  @Override
  public boolean intercepts(PendingMove move) {
    if (move.kind != Kind.DELIVER || move.peer == move.process) {
      return false;
    }
    int link = move.peer * run.scenario.nodes() + move.process;
    if (move.time < heldUntil[link]) {
      run.putOff(move, heldUntil[link]);
      return true;
    }
    if (run.healed || move.lagged || !isChosen(move, link) || run.random.nextDouble() >= rate) {
      return false;
    }
    FaultKind kind = run.any(kinds);
    if (kind == FaultKind.LOSS) {
      boolean lost = run.random.nextBoolean();
      if (lost) {
        run.lose(move);
      }
      return lost;
    }
    long lag = linkLags != null ? linkLags[link] : run.drawLength();
    if (kind != FaultKind.REORDER) {
      heldUntil[link] = move.time + lag;
      run.note(ReactiveRun.holding(kind, move.peer, move.process, move.time, lag), move.time);
    }
    run.putOff(move, move.time + lag);
    return true;
  }

  private boolean isChosen(PendingMove delivery, int link) {
    return linkLags != null
        ? linkLags[link] > 0
        : ReactiveRun.isInHalf(requireNonNull(delivery.message).label().hashCode(), salt);
  }
}
