package dev.beforehand.explore;

import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A global clock of two processes, generated from a seed, which notes all that a process can tell
 * of the faults and the time. For its first request, it sends to its peer and to itself and sets a
 * timer. The seed decides which of those answers the client, and how far each stamp is off.
 */
record GeneratedObserver(long seed)
    implements Protocol<GeneratedObserver.State, GeneratedObserver.Note> {
  static final long TICK = ScenarioGenerator.MAX_LATENCY_NANOS;
  // The simulator's clock gains some nanoseconds within an instant.
  private static final long SLACK = 1000;

  /** Something that does not happen with no fault. */
  enum Sign {
    PEERS_MESSAGE_SKIPPED,
    PEERS_MESSAGE_REPEATED,
    PEERS_MESSAGE_SLOW,
    OWN_MESSAGE_SKIPPED,
    OWN_MESSAGE_REPEATED,
    OWN_MESSAGE_SLOW,
    OWN_MESSAGE_OUTLIVES_CRASH,
    OWN_MESSAGE_DIES_IN_CRASH,
    TIMER_OUTLIVES_CRASH,
    TIMER_EARLY,
    TIMER_LATE,
    CLOCK_WENT_BACK
  }

  record Note(int number, int life, long sentAt) {}

  /**
   * All of it survives a restart.
   *
   * @param asked when the first request came, or -1
   * @param heard a mask of the notes that have come: two of the peer's, then two of its own
   */
  record State(int life, long asked, int askedInLife, boolean waiting, int heard, Set<Sign> signs) {
    State noting(Sign sign, boolean seen) {
      return !seen
          ? this
          : new State(
              life,
              asked,
              askedInLife,
              waiting,
              heard,
              Stream.concat(signs.stream(), Stream.of(sign))
                  .collect(Collectors.toCollection(() -> EnumSet.noneOf(Sign.class))));
    }
  }

  @Override
  public Traits traits() {
    return Traits.globalClock().withoutClock().judgedFor("stamp-order");
  }

  @Override
  public State initial(Context<Note> context) {
    return new State(0, -1, 0, false, 0, Set.of());
  }

  @Override
  public State onRestart(State before, Context<Note> context) {
    return new State(
            before.life + 1, before.asked, before.askedInLife, false, before.heard, before.signs)
        .noting(Sign.OWN_MESSAGE_DIES_IN_CRASH, before.asked >= 0 && before.heard >> 2 != 3);
  }

  @Override
  public State onRequest(State state, Context<Note> context) {
    if (state.asked >= 0) {
      answer(1, context);
      return state.noting(Sign.CLOCK_WENT_BACK, context.now() < state.asked);
    }
    for (int number = 0; number < 2; number++) {
      context.send(1 - context.self(), new Note(number, state.life, context.now()));
      context.send(context.self(), new Note(number, state.life, context.now()));
    }
    context.setTimer("t", Duration.ofNanos(timerNanos(context)));
    return new State(state.life, context.now(), state.life, true, state.heard, state.signs);
  }

  @Override
  public State onMessage(State state, Received<Note> received, Context<Note> context) {
    Note note = received.message();
    boolean own = received.from() == context.self();
    int bit = 1 << (note.number + (own ? 2 : 0));
    boolean repeated = (state.heard & bit) != 0;
    boolean answers = state.waiting && own && note.number == pick(0, 3, context);
    if (answers) {
      answer(0, context);
    }
    return new State(
            state.life,
            state.asked,
            state.askedInLife,
            state.waiting && !answers,
            state.heard | bit,
            state.signs)
        .noting(own ? Sign.OWN_MESSAGE_REPEATED : Sign.PEERS_MESSAGE_REPEATED, repeated)
        .noting(
            own ? Sign.OWN_MESSAGE_SKIPPED : Sign.PEERS_MESSAGE_SKIPPED,
            note.number == 1 && (state.heard & bit >> 1) == 0)
        .noting(
            own ? Sign.OWN_MESSAGE_SLOW : Sign.PEERS_MESSAGE_SLOW,
            !repeated && context.now() - note.sentAt > SLACK + (own ? 0 : TICK))
        .noting(Sign.OWN_MESSAGE_OUTLIVES_CRASH, own && note.life < state.life);
  }

  @Override
  public State onTimer(State state, String timer, Context<Note> context) {
    if (state.waiting) {
      answer(0, context);
    }
    long late = context.now() - state.asked - timerNanos(context);
    return new State(state.life, state.asked, state.askedInLife, false, state.heard, state.signs)
        .noting(Sign.TIMER_OUTLIVES_CRASH, state.askedInLife < state.life)
        .noting(Sign.TIMER_EARLY, late < -SLACK)
        .noting(Sign.TIMER_LATE, late > SLACK);
  }

  private long timerNanos(Context<Note> context) {
    return TICK * (1 + pick(1, 2, context));
  }

  /** Stamps of one tick are in the order of their processes, which is no order of their calls. */
  private void answer(int request, Context<Note> context) {
    long tick = context.now() / TICK + (pick(2, 4, context) == 0 ? 2 : 0);
    context.answer(4 * tick + 2L * context.self() + request);
  }

  private int pick(int question, int choices, Context<Note> context) {
    return new SplittableRandom((seed * 2 + context.self()) * 3 + question).nextInt(choices);
  }
}
