package dev.beforehand.impl.step;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.Input.Simple;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one place that calls protocols and clocks. Runtimes only choose the next input and move
 * messages, so a protocol behaves the same in all of them. Immutable and thread-safe.
 */
public final class StepFunction {
  /** The most processes that a run may have. */
  public static final int MAX_NODES = 256;

  private static final List<String> NAMES =
      IntStream.range(0, MAX_NODES).mapToObj(process -> "P" + process).toList();

  private final Protocol<Object, Object> protocol;
  private final Traits traits;
  private final Clock clock;
  private final List<List<Integer>> peers;

  public StepFunction(Protocol<?, ?> protocol, Clock clock, int nodes) {
    this(protocol, protocol.traits(), clock, nodes);
  }

  @SuppressWarnings("unchecked") // A protocol is only ever given its own states and messages.
  private StepFunction(Protocol<?, ?> protocol, Traits traits, Clock clock, int nodes) {
    requireNodes(nodes);
    this.protocol = (Protocol<Object, Object>) protocol;
    this.traits = traits;
    this.clock = clock;
    this.peers =
        IntStream.range(0, nodes)
            .mapToObj(self -> IntStream.range(0, nodes).filter(p -> p != self).boxed().toList())
            .toList();
  }

  /** Fails unless a run may have this many processes. */
  public static void requireNodes(int nodes) {
    if (nodes < 2 || nodes > MAX_NODES) {
      throw new InputException("the number of processes must be from 2 to " + MAX_NODES);
    }
  }

  /** The name of a process in histories and stamps. */
  public static String name(int process) {
    return NAMES.get(process);
  }

  /** The same protocol and clock with another number of processes. */
  public StepFunction withNodes(int nodes) {
    return nodes == nodes() ? this : new StepFunction(protocol, traits, clock, nodes);
  }

  /** The same protocol, whose events get no stamps. */
  public StepFunction withoutClock() {
    return new StepFunction(protocol, traits.withoutClock(), clock, nodes());
  }

  public int nodes() {
    return peers.size();
  }

  public Traits traits() {
    return traits;
  }

  Clock clock() {
    return clock;
  }

  List<Integer> peers(int self) {
    return peers.get(self);
  }

  /** The name of the operation that a request calls. */
  public String operation() {
    return traits.isLock() ? Event.ACQUIRE : Event.STAMP;
  }

  /** {@link Protocol#describe} of the process's state. */
  public String describe(ProcessState process) {
    try {
      return protocol.describe(process.state());
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      // A bug in the user's describe must not prevent the report.
      return "describe threw " + e;
    }
  }

  /** {@link Protocol#isWithinBounds} of the process's state. */
  public boolean isWithinBounds(ProcessState process) {
    return protocol.isWithinBounds(process.state());
  }

  /**
   * Gives a process an input that is {@linkplain Input#isEnabledIn enabled}.
   *
   * @param now the process's physical clock in nanoseconds
   * @throws ProtocolException if the protocol or clock throws, or breaks a rule of {@link
   *     dev.beforehand.impl.Context}
   */
  public Step step(int process, ProcessState before, Input input, long now) {
    if (!input.isEnabledIn(before)) {
      throw new IllegalArgumentException(name(process) + " is " + before.phase() + ": " + input);
    }
    StepContext<Object> context = new StepContext<>(this, process, before, now);
    try {
      Object state = dispatch(before.state(), input, context, now);
      if (state == null) {
        throw new StepContext.ContextMisuseException("returned null in place of a state");
      }
      return context.finish(state);
    } catch (StepContext.ContextMisuseException e) {
      throw failure(process, input, e.getMessage() + sourceLocation(e), context.effects, e);
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (Exception | Error e) {
      throw failure(process, input, "threw " + e + sourceLocation(e), context.effects, e);
    }
  }

  /**
   * Like {@link #step}, but many times slower: it also makes sure that the handler leaves what it
   * is given unchanged, and does the same when it is run again.
   */
  public Step guardedStep(int process, ProcessState before, Input input, long now) {
    Object state = PlainValues.plain(before.state());
    Object message = PlainValues.plain(input);
    Step step = step(process, before, input, now);
    String problem = null;
    if (!Objects.equals(state, PlainValues.plain(before.state()))) {
      problem = "changed its state in place; return a new state and leave the old one as it is";
    } else if (!Objects.equals(message, PlainValues.plain(input))) {
      problem = "changed the message in place; other processes may share it";
    } else if (!Objects.equals(
        PlainValues.plain(step), PlainValues.plain(step(process, before, input, now)))) {
      problem =
          "is not deterministic: run twice on the same state and input, it did different things."
              + " Look for random numbers, the system clock, or fields of the protocol that change";
    }
    if (problem != null) {
      throw failure(process, input, problem, step.effects(), null);
    }
    return step;
  }

  /** The handler that takes this input, as in "P1's onMessage (ACK from P0)". */
  public static String handler(int process, Input input) {
    String handler = "clock";
    if (input instanceof Input.Deliver in && in.message() != MessageLabels.Application.APP) {
      handler =
          "onMessage (" + MessageLabels.label(in.message()) + " from " + name(in.from()) + ")";
    } else if (input instanceof Input.Timer timer) {
      handler = "onTimer (" + timer.name() + ")";
    } else if (input instanceof Simple simple) {
      handler =
          switch (simple) {
            case START -> "initial";
            case REQUEST -> "onRequest";
            case RELEASE -> "onRelease";
            case RESTART -> "onRestart";
            case LOCAL, CRASH -> handler;
          };
    }
    return name(process) + "'s " + handler;
  }

  private @Nullable Object dispatch(
      Object state, Input input, StepContext<Object> context, long now) {
    if (input instanceof Input.Deliver in) {
      context.add(new Effect.Receive(in.message(), context.tick(in.stamp())));
      if (in.message() == MessageLabels.Application.APP) {
        return state;
      }
      Stamp sent = in.stamp() != null ? in.stamp() : context.stamp;
      return protocol.onMessage(state, new Received<>(in.from(), in.message(), sent), context);
    }
    if (input instanceof Input.Timer timer) {
      context.unset(timer.name());
      context.add(new Effect.Local(timer.name(), context.tick(null)));
      return protocol.onTimer(state, timer.name(), context);
    }
    if (input instanceof Input.SendAppMessage tell) {
      context.transmit(tell.to(), MessageLabels.Application.APP);
      return state;
    }
    return switch ((Simple) input) {
      case START -> start(context);
      case REQUEST -> {
        context.add(new Effect.Invoke(operation()));
        context.phase = Phase.WAITING;
        yield protocol.onRequest(state, context);
      }
      case RELEASE -> release(state, context);
      case LOCAL -> {
        context.add(new Effect.Local(null, context.tick(null)));
        yield state;
      }
      case CRASH -> {
        context.add(new Effect.Crash());
        context.phase = Phase.DOWN;
        context.timers = List.of();
        yield state;
      }
      case RESTART -> restart(state, context, now);
    };
  }

  private Object start(StepContext<Object> context) {
    context.phase = Phase.IDLE;
    if (traits.hasClock()) {
      context.stamp = clock.initial();
    }
    if (traits.holdsAtStart(context.self())) {
      context.add(new Effect.Invoke(Event.ACQUIRE));
      context.phase = Phase.WAITING;
      context.grant();
    }
    return protocol.initial(context);
  }

  private Object release(Object state, StepContext<Object> context) {
    context.add(new Effect.Invoke(Event.RELEASE));
    context.phase = Phase.IDLE;
    Object next = protocol.onRelease(state, context);
    context.add(new Effect.Ok(Event.RELEASE, null, null, null));
    return next;
  }

  private Object restart(Object state, StepContext<Object> context, long now) {
    context.add(new Effect.Restart());
    context.phase = Phase.IDLE;
    if (traits.hasClock()) {
      context.stamp =
          traits.hasDurableClock() ? clock.restart(context.stamp, now) : clock.initial();
    }
    return protocol.onRestart(state, context);
  }

  /** The first effect of a step is its cause. What a failed handler did after that is void. */
  private static ProtocolException failure(
      int process, Input input, String problem, List<Effect> effects, @Nullable Throwable cause) {
    int causes = input == Simple.START ? 0 : Math.min(1, effects.size());
    return new ProtocolException(
        handler(process, input) + " " + problem, effects.subList(0, causes), cause);
  }

  /** Where in the user's code the exception came from. */
  private static String sourceLocation(Throwable thrown) {

    return Arrays.stream(thrown.getStackTrace())
        .takeWhile(frame -> !frame.getClassName().equals(StepFunction.class.getName()))
        .filter(frame -> frame.getModuleName() == null)
        .filter(frame -> !frame.getClassName().equals(StepContext.class.getName()))
        .findFirst()
        .map(frame -> " (at " + frame.getFileName() + ":" + frame.getLineNumber() + ")")
        .orElse("");
  }
}
