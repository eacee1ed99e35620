package dev.beforehand.faults.run;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.impl.step.Input;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One choice of a scheduler, such as delivering a message or firing a timer. A message is named by
 * its position on its link, so any list of moves is a legal run once the impossible ones are left
 * out. The run's faults follow from its moves.
 *
 * @param time virtual nanoseconds since the start
 * @param process the process that takes the step, or would have
 * @param peer the sender of the message, or the receiver of a {@link Kind#TELL}
 * @param position which message, or which of the calls that the workload offers: see the kinds
 * @param skew how far the process's physical clock is off, in nanoseconds
 * @param early how many nanoseconds before it is due a timer fires, since its process's clock ran
 *     fast
 * @param draws the random numbers that the step's handler gets
 */
public record Move(
    Kind kind,
    long time,
    int process,
    int peer,
    int position,
    long skew,
    @Nullable String timer,
    @Nullable AppliedFault note,
    long early,
    List<Integer> draws) {

  /** A move that fires no timer early and draws nothing. */
  public Move(
      Kind kind,
      long time,
      int process,
      int peer,
      int position,
      long skew,
      @Nullable String timer,
      @Nullable AppliedFault note) {
    this(kind, time, process, peer, position, skew, timer, note, 0, List.of());
  }

  /** What a move does. */
  public enum Kind {
    /** An idle client makes the call at {@code position}. */
    REQUEST,
    /** A client that holds something makes the call at {@code position}. */
    RELEASE,
    /** An idle client makes the final call at {@code position}. */
    FINAL_CALL,
    /** A waiting client times out. */
    GIVE_UP,
    LOCAL,
    TELL,
    /**
     * Delivers a message, which overtakes {@code position} others. A process that is down drops it.
     */
    DELIVER,
    /** Drops the message that has {@code position} others ahead of it. */
    LOSE,
    /**
     * Drops the newest message on its way from {@code peer}, which is down, as part of that crash.
     */
    LOSE_IN_CRASH,
    /** Delivers again a message after which the link has delivered {@code position} new ones. */
    DUPLICATE,
    TIMER,
    /**
     * With a {@code position} above 0, a mutable node crashes within the step that it has just
     * begun, after so many of its sends, answers and writes to the store.
     */
    CRASH,
    RESTART,
    /** Records a fault that shows only in the times of other moves, such as a pause. */
    NOTE
  }

  /** A move that needs only its process. This and the other factories leave the time at 0. */
  public static Move of(Kind kind, int process) {
    return between(kind, process, 0, 0);
  }

  /** A move about a message. */
  public static Move between(Kind kind, int process, int peer, int position) {
    return new Move(kind, 0, process, peer, position, 0, null, null);
  }

  public static Move timer(int process, String name) {
    return new Move(Kind.TIMER, 0, process, 0, 0, 0, name, null);
  }

  /**
   * This move in a run that lacks a process, with the later ones renumbered, unless it needs it.
   */
  public Optional<Move> without(int gone) {
    boolean hasPeer =
        switch (kind) {
          case TELL, DELIVER, LOSE, LOSE_IN_CRASH, DUPLICATE -> true;
          default -> false;
        };
    if (process == gone || (hasPeer && peer == gone)) {
      return Optional.empty();
    }
    int newProcess = process > gone ? process - 1 : process;
    int newPeer = peer > gone ? peer - 1 : peer;
    return Optional.of(
        new Move(kind, time, newProcess, newPeer, position, skew, timer, note, early, draws));
  }

  /** What the process is given. A move that delivers a message has its input on the link. */
  public Input input() {
    return switch (kind) {
      case REQUEST -> position == 0 ? Input.Simple.REQUEST : new Input.Call(position);
      case RELEASE -> position == 0 ? Input.Simple.RELEASE : new Input.Call(position);
      case FINAL_CALL -> new Input.FinalCall(position);
      case GIVE_UP -> Input.Simple.GIVE_UP;
      case LOCAL -> Input.Simple.LOCAL;
      case CRASH -> Input.Simple.CRASH;
      case RESTART -> Input.Simple.RESTART;
      case TELL -> new Input.SendAppMessage(peer);
      case TIMER -> new Input.Timer(requireNonNull(timer));
      default -> throw new IllegalArgumentException(this + " takes its input from a link");
    };
  }

  /** This move at another time, with a true clock. */
  public Move at(long nanos) {
    return new Move(kind, nanos, process, peer, position, 0, timer, note, 0, draws);
  }

  public Move withDraws(List<Integer> numbers) {
    return new Move(kind, time, process, peer, position, skew, timer, note, early, numbers);
  }
}
