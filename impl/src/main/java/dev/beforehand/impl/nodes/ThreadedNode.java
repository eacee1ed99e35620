package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.step.ContextMisuseException;
import dev.beforehand.impl.step.NodeStep;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.threads.SimulatedClasses;
import dev.beforehand.threads.SimulatedJvm;
import dev.beforehand.threads.SimulatedJvm.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hosts a node in a {@link SimulatedJvm}. A step gives its input to a thread there, and lasts until
 * all threads are blocked. The node is of rewritten classes, so requests are copied in, and results
 * and states out. Messages and stored values stay as they are.
 */
final class ThreadedNode<M> extends HostedNode<M> implements SimulatedJvm.Host {
  private final SimulatedJvm jvm;
  private final ThreadTimers timers = new ThreadTimers();
  private final Map<Integer, Consumer<Task>> receivers = new HashMap<>();

  /** The inputs that came before {@code create} had returned. */
  private final List<Runnable> early = new ArrayList<>();

  private NodeFactory<M> rewrittenFactory;
  private @Nullable Node<M> node;
  private @Nullable Consumer<Task> observer;
  private boolean observing;
  private @Nullable ScheduledExecutorService scheduler;
  private @Nullable Context<Object> context;
  private @Nullable RuntimeException refusal;
  private long lastTrueNanos;

  ThreadedNode(NodeFactory<M> factory, Context<Object> context, @Nullable HostedNode<M> crashed) {
    super(factory, context, crashed);
    this.rewrittenFactory = factory;
    this.jvm = new SimulatedJvm(seed, this);
    this.lastTrueNanos = ((NodeStep) context).trueNanos();
  }

  @Override
  NodeState start(Context<Object> step) {
    jvm.spawn("main", this::create);
    return run(step, 0);
  }

  private void create() throws NoSuchMethodException {
    openStore();
    rewrittenFactory = SimulatedClasses.copyIn(factory);
    node = requireNonNull(rewrittenFactory.create(this), "create returned null");
    if (node.getClass().getMethod("state").getDeclaringClass() == Node.class) {
      observe(node.state());
    } else {
      observer = jvm.observer("state");
      askForState();
    }
    early.forEach(Runnable::run);
    early.clear();
  }

  @Override
  NodeState call(Request request, Context<Object> step) {
    Task call = () -> requireNonNull(node).onCall(SimulatedClasses.copyIn(request));
    return deliver(() -> jvm.spawn("call", call), step);
  }

  @Override
  NodeState receive(int from, M message, Context<Object> step) {
    Consumer<Task> receiver =
        receivers.computeIfAbsent(from, any -> jvm.worker("from " + StepFunction.name(from)));
    return deliver(
        () -> receiver.accept(() -> requireNonNull(node).onMessage(from, message)), step);
  }

  private NodeState deliver(Runnable input, Context<Object> step) {
    if (node == null) {
      early.add(input);
    } else {
      input.run();
    }
    return run(step, 0);
  }

  @Override
  NodeState fire(String timer, Context<Object> step) {
    // A clock that runs fast brings the timer early.
    return run(step, timers.fire(timer));
  }

  private NodeState run(Context<Object> step, long leastNanos) {
    long trueNanos = ((NodeStep) step).trueNanos();
    long now = Math.max(leastNanos, jvm.nowNanos() + trueNanos - lastTrueNanos);
    lastTrueNanos = trueNanos;
    context = step;
    askForState();
    try {
      jvm.run(now);
      jvm.reportWakeTimes((thread, wakeNanos) -> timers.set(thread, wakeNanos, now, step));
    } catch (RuntimeException e) {
      refusal = refusal == null ? e : refusal;
    } finally {
      context = null;
    }
    if (refusal != null) {
      // If this is the first step, nobody else knows of this node.
      stop();
      throw refusal;
    }
    return state();
  }

  /** If {@code state()} has to wait for a lock, the state that it gave last stands until then. */
  private void askForState() {
    if (observer != null && !observing) {
      observing = true;
      observer.accept(
          () -> {
            observe(SimulatedClasses.copyOut(requireNonNull(node).state()));
            observing = false;
          });
    }
  }

  @Override
  void stop() {
    super.stop();
    jvm.close();
  }

  /** A misuse fails the step even if the node catches it, as libraries and futures do. */
  @Override
  <T> T read(Function<Context<Object>, T> action) {
    if (context == null) {
      throw new IllegalStateException(
          "used the environment of another node, or of an earlier run or start");
    }
    try {
      return action.apply(context);
    } catch (ContextMisuseException e) {
      refusal = refusal == null ? e : refusal;
      throw e;
    }
  }

  @Override
  String label(M message) {
    return rewrittenFactory.label(message);
  }

  /** The factory's code can run only now, on a simulated thread. */
  @Override
  Supplier<@Nullable Object> content(M message) {
    Object content = rewrittenFactory.content(message);
    return () -> content;
  }

  @Override
  public void ok(Request request, @Nullable Object result) {
    super.ok(request, result == null ? null : SimulatedClasses.copyOut(result));
  }

  @Override
  public ScheduledExecutorService scheduler() {
    if (scheduler == null) {
      scheduler = new FailFastScheduler();
    }
    return scheduler;
  }

  @Override
  public long wallNanos(long nowNanos) {
    return requireNonNull(context).now();
  }

  @Override
  public void log(String line) {
    if (context instanceof NodeStep step) {
      step.log(line);
    }
  }

  @Override
  public void noteUncontrolled(String what) {
    factory.uncontrolled.add(what);
  }
}
