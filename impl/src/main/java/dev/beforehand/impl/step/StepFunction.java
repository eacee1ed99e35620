package dev.beforehand.impl.step;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.nodes.NodeState;
import dev.beforehand.impl.step.Input.Simple;
import dev.beforehand.threads.NotSimulatedException;
import dev.beforehand.threads.SimulatedJvm;
import dev.beforehand.threads.StackTraces;
import dev.beforehand.threads.UncaughtException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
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

  private final Service<Object, Object> protocol;
  private final Traits traits;
  private final Clock clock;
  private final List<List<Integer>> peers;
  private final List<Integer> servers;
  private final boolean timesOut;
  final boolean hasClock;

  public StepFunction(Service<?, ?> protocol, Clock clock, int nodes) {
    this(protocol, protocol.traits(), clock, nodes);
  }

  /** A protocol with other traits than its own. */
  @SuppressWarnings("unchecked") // A protocol is only ever given its own states and messages.
  public StepFunction(Service<?, ?> protocol, Traits traits, Clock clock, int nodes) {
    requireNodes(nodes);
    if (!traits.fits(nodes)) {
      throw new InputException(
          nodes + " processes are too few for the protocol's servers and clients");
    }
    if (traits.isThreaded()) {
      prepareThreads(protocol);
    }
    this.servers = IntStream.range(0, traits.serverCount(nodes)).boxed().toList();
    this.timesOut = traits.workload().timeout().isPresent();
    this.protocol = (Service<Object, Object>) protocol;
    this.traits = traits;
    this.hasClock = traits.hasClock();
    this.clock = clock;
    this.peers =
        IntStream.range(0, nodes)
            .mapToObj(self -> IntStream.range(0, nodes).filter(p -> p != self).boxed().toList())
            .toList();
  }

  /** Attaches the agent now, so that no step is blamed for the time that it takes. */
  private static void prepareThreads(Service<?, ?> protocol) {
    if (!(protocol instanceof NodeFactory)) {
      throw new InputException("only a NodeFactory can declare Traits.threaded()");
    }
    try {
      SimulatedJvm.prepare();
    } catch (IllegalStateException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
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

  /** Whether the clock is the user's own, and none of the built-in ones. */
  public boolean hasOwnClock() {
    return !clock.getClass().getPackageName().equals(LamportClock.class.getPackageName());
  }

  /** Whether the code under test is written for the dates that real clocks show. */
  public boolean expectsRealDates() {
    return hasOwnClock() || traits.isThreaded();
  }

  Clock clock() {
    return clock;
  }

  List<Integer> peers(int self) {
    return peers.get(self);
  }

  /** The processes that serve: all of them, unless there are roles. */
  public List<Integer> servers() {
    return servers;
  }

  /** Whether the processes are mutable nodes, so that no step can be taken twice. */
  public boolean isMutable() {
    return protocol instanceof NodeFactory;
  }

  /** Whether a client begins with a choice among calls. */
  public boolean offersChoice() {
    return firstCalls().size() > 1;
  }

  /** Whether clients begin with calls such as reads and writes, and ask for no lock or stamp. */
  public boolean servesData() {
    return firstCalls().stream()
        .map(Invocation::name)
        .noneMatch(name -> name.equals(Event.ACQUIRE) || name.equals(Event.STAMP));
  }

  private List<Invocation> firstCalls() {
    try {
      return traits.newClient(nodes() - 1, nodes()).next();
    } catch (RuntimeException e) {
      throw new InputException("the workload cannot start a client: it threw " + e);
    }
  }

  /** Whether a client may give a call up. */
  public boolean timesOut() {
    return timesOut;
  }

  /**
   * A {@link Protocol} never sees its requests. Without their numbers its states can recur, so that
   * the model checker can take clients that never stop.
   */
  boolean numbersRequests() {
    return timesOut || !(protocol instanceof Protocol);
  }

  /** {@link Service#describe} of the process's state. */
  public String describe(ProcessState process) {
    try {
      return protocol.describe(process.state());
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      // A bug in the user's describe must not prevent the report.
      return "describe threw " + e;
    }
  }

  /** {@link Service#isWithinBounds} of the process's state. */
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
  public Step step(int process, ProcessState before, Input input, long now, RandomSource random) {
    return step(process, before, input, now, random, null);
  }

  /** A step that notes its outputs, if asked to, so that a crash can fall between them. */
  public Step step(
      int process,
      ProcessState before,
      Input input,
      long now,
      RandomSource random,
      @Nullable StepOutputs outputs) {
    if (!input.isEnabledIn(before)) {
      throw new IllegalArgumentException(name(process) + " is " + before.phase() + ": " + input);
    }
    StepContext<Object> context = new StepContext<>(this, process, before, now, random, outputs);
    try {
      Object state = dispatch(before.state(), input, context, now);
      if (state == null) {
        throw new ContextMisuseException("returned null in place of a state");
      }
      return context.finish(state);
    } catch (ContextMisuseException e) {
      throw failure(process, input, e.getMessage() + sourceLocation(e), context.effects, e);
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (Exception | Error e) {
      if (outputs != null) {
        outputs.log(e instanceof UncaughtException ? Objects.requireNonNull(e.getCause()) : e);
      }
      throw failure(process, input, describe(e), context.effects, e);
    }
  }

  /** What a handler did in throwing this, as a predicate. */
  private static String describe(Throwable thrown) {
    if (thrown instanceof NotSimulatedException) {
      return thrown.getMessage() + sourceLocation(thrown) + ", which is not simulated";
    } else if (thrown instanceof UncaughtException uncaught) {
      return describe(Objects.requireNonNull(thrown.getCause()))
          + " on the thread \"%s\"".formatted(uncaught.thread());
    }
    // A wrapper with no message of its own would only repeat its cause.
    return StackTraces.chain(thrown).stream()
        .filter(
            one -> one.getCause() == null || !one.getCause().toString().equals(one.getMessage()))
        .map(one -> PlainValues.printed(one) + sourceLocation(one))
        .collect(Collectors.joining(", caused by ", "threw ", ""));
  }

  /** A step that gets the same random numbers each time. */
  public Step step(int process, ProcessState before, Input input, long now) {
    return step(process, before, input, now, RandomSource.replaying(List.of()));
  }

  /**
   * Like {@link #step}, but many times slower: it also makes sure that the handler leaves what it
   * is given unchanged, and does the same when it is run again.
   */
  public Step guardedStep(
      int process, ProcessState before, Input input, long now, RandomSource random) {
    Object state = PlainValues.plain(before.state());
    Object message = PlainValues.plain(input);
    Step step = step(process, before, input, now, random);
    Object effects = PlainValues.plain(step.effects());
    Step again = step(process, before, input, now, RandomSource.replaying(step.draws()));
    String problem = null;
    if (!Objects.equals(state, PlainValues.plain(before.state()))) {
      problem = "changed its state in place; return a new state and leave the old one as it is";
    } else if (!Objects.equals(message, PlainValues.plain(input))) {
      problem = "changed the message in place; other processes may share it";
    } else if (!Objects.equals(effects, PlainValues.plain(again.effects()))
        || !(step.equals(again)
            || Objects.equals(PlainValues.plain(step), PlainValues.plain(again)))) {
      problem =
          "is not deterministic: run twice on the same state and input, it did different things."
              + " Look for random numbers not from the context, the system clock, or fields of the protocol that change";
    }
    if (problem != null) {
      throw failure(process, input, problem, step.effects(), null);
    }
    return step;
  }

  /** The handler that takes this input, as in "P1's onMessage (ACK from P0)". */
  public String handler(int process, Input input) {
    String handler = "clock";
    if (input instanceof Input.Deliver in && in.message() != MessageLabels.Application.APP) {
      handler =
          "onMessage (" + MessageLabels.label(in.message()) + " from " + name(in.from()) + ")";
    } else if (input instanceof Input.Timer timer) {
      handler = (isMutable() ? "task (" : "onTimer (") + timer.name() + ")";
    } else if (input instanceof Input.Call || input instanceof Input.FinalCall) {
      handler = "onCall";
    } else if (input instanceof Simple simple) {
      handler =
          switch (simple) {
            case START -> isMutable() ? "start" : "initial";
            case REQUEST -> protocol instanceof Protocol ? "onRequest" : "onCall";
            case RELEASE -> protocol instanceof Protocol ? "onRelease" : "onCall";
            case GIVE_UP -> "workload";
            case RESTART -> isMutable() ? "restart" : "onRestart";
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
    if (input instanceof Input.Call call) {
      return protocol.onCall(state, context.call(call.choice()), context);
    }
    if (input instanceof Input.FinalCall call) {
      return protocol.onCall(state, context.finalCall(call.index()), context);
    }
    return switch ((Simple) input) {
      case START -> start(context);
      case REQUEST, RELEASE -> protocol.onCall(state, context.call(0), context);
      case GIVE_UP -> {
        context.info(Objects.requireNonNull(context.client.open()));
        yield state;
      }
      case LOCAL -> {
        context.add(new Effect.Local(null, context.tick(null)));
        yield state;
      }
      case CRASH -> {
        NodeState.stop(state);
        context.add(new Effect.Crash());
        context.phase = Phase.DOWN;
        context.timers = List.of();
        context.client = context.client.crash(traits.workload());
        yield state;
      }
      case RESTART -> restart(state, context, now);
    };
  }

  private Object start(StepContext<Object> context) {
    if (hasClock) {
      context.stamp = clock.initial();
    }
    context.ready(traits.newClient(context.self(), nodes()));
    if (traits.holdsAtStart(context.self())) {
      context.ok(context.call(0), null);
    }
    return protocol.initial(context);
  }

  private Object restart(Object state, StepContext<Object> context, long now) {
    context.add(new Effect.Restart());
    context.ready(context.client);
    if (hasClock) {
      context.stamp =
          traits.hasDurableClock() ? clock.restart(context.stamp, now) : clock.initial();
    }
    return protocol.onRestart(state, context);
  }

  /** The first effect of a step is its cause. What a failed handler did after that is void. */
  private ProtocolException failure(
      int process, Input input, String problem, List<Effect> effects, @Nullable Throwable cause) {
    int causes = input == Simple.START ? 0 : Math.min(1, effects.size());
    return new ProtocolException(
        handler(process, input) + " " + problem, effects.subList(0, causes), cause);
  }

  /** Where in the user's code the exception came from. */
  public static String sourceLocation(Throwable thrown) {
    return StackTraces.frames(thrown)
        .filter(frame -> frame.getModuleName() == null)
        .findFirst()
        .map(frame -> " (at " + frame.getFileName() + ":" + frame.getLineNumber() + ")")
        .orElse("");
  }
}
