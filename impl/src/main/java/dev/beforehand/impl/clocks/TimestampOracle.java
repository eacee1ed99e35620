package dev.beforehand.impl.clocks;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * A global clock: P0 hands out rising stamps. It stores only the end of the range that it has
 * reserved, so one write serves many stamps, and after a restart it goes on from there.
 *
 * <p>Parameters: {@code range}, the stamps in one reservation; {@code retry}, how often a waiting
 * client asks again.
 */
public final class TimestampOracle
    implements Protocol<TimestampOracle.State, TimestampOracle.Message> {

  /** An answer names its call: the stamp of an earlier call may be too low for this one. */
  public sealed interface Message {}

  /** Asks for a stamp for the sender's call of this number. */
  public record Ask(long call) implements Message {}

  /** A stamp for the receiver's call of this number. */
  public record Answer(long call, long stamp) implements Message {}

  /**
   * What one process knows.
   *
   * @param call the number of its latest call, which is durable
   * @param waiting whether that call is open
   * @param issued at the oracle, the latest stamp
   * @param reserved at the oracle, the end of its range, which is durable
   */
  public record State(long call, boolean waiting, long issued, long reserved) {}

  private static final int ORACLE = 0;
  private static final String RETRY = "retry";

  private final int range;
  private final Duration retry;

  public TimestampOracle() {
    this(Parameters.defaults());
  }

  public TimestampOracle(Parameters parameters) {
    range = parameters.integer("range", 4);
    retry = parameters.duration("retry", Duration.ofMillis(100));
    if (range < 1 || retry.isZero()) {
      throw new InputException("the parameters range and retry must be above 0");
    }
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, 0, 0);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    return ask(new State(state.call() + 1, true, state.issued(), state.reserved()), context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return ask(state, context);
  }

  private State ask(State state, Context<Message> context) {
    context.send(ORACLE, new Ask(state.call()));
    context.setTimer(RETRY, retry);
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    return received.message() instanceof Ask ask
        ? issue(state, ask, received.from(), context)
        : accept(state, (Answer) received.message(), context);
  }

  /** A stamp leaves only once it lies in a reserved range. */
  private State issue(State state, Ask ask, int client, Context<Message> context) {
    long stamp = state.issued() + 1;
    long reserved = stamp > state.reserved() ? state.reserved() + range : state.reserved();
    context.send(client, new Answer(ask.call(), stamp));
    return new State(state.call(), state.waiting(), stamp, reserved);
  }

  private static State accept(State state, Answer answer, Context<Message> context) {
    if (!state.waiting() || answer.call() != state.call()) {
      return state;
    }
    context.cancelTimer(RETRY);
    context.answer(answer.stamp());
    return new State(state.call(), false, state.issued(), state.reserved());
  }

  /** Any stamp of the range may have been handed out, so the rest of it is skipped. */
  @Override
  public State onRestart(State before, Context<Message> context) {
    return new State(before.call(), false, before.reserved(), before.reserved());
  }

  @Override
  public Traits traits() {
    return Traits.globalClock()
        .withoutClock()
        .assumes("the oracle never stops for good", "crash", "progress");
  }

  @Override
  public String describe(State state) {
    return (state.waiting() ? "waits in call " + state.call() : "not waiting")
        + (state.reserved() == 0
            ? ""
            : ", issued %d, reserved %d".formatted(state.issued(), state.reserved()));
  }
}
