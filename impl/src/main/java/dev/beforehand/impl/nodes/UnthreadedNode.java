package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.step.NodeStep;
import dev.beforehand.threads.LogCapture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hosts a node that never blocks, by calling it on the simulator's own thread. */
final class UnthreadedNode<M> extends HostedNode<M> {
  private final StepAccess access;
  private final SimulatedScheduler scheduler;
  private @Nullable Node<M> node;

  UnthreadedNode(NodeFactory<M> factory, Context<Object> context, @Nullable HostedNode<M> crashed) {
    super(factory, context, crashed);
    this.access = new StepAccess(factory.threadUse);
    this.scheduler = new SimulatedScheduler(access);
  }

  @Override
  NodeState start(Context<Object> context) {
    return step(
        context,
        () -> {
          openStore();
          node = requireNonNull(factory.create(this), "create returned null");
        });
  }

  @Override
  NodeState call(Request request, Context<Object> context) {
    return step(context, () -> requireNonNull(node).onCall(request));
  }

  @Override
  NodeState receive(int from, M message, Context<Object> context) {
    return step(context, () -> requireNonNull(node).onMessage(from, message));
  }

  @Override
  NodeState fire(String timer, Context<Object> context) {
    return step(context, () -> scheduler.fire(timer));
  }

  private NodeState step(Context<Object> context, Runnable handler) {
    NodeStep step = (NodeStep) context;
    Supplier<NodeState> code = () -> run(context, handler);
    return step.keepsLog() ? LogCapture.during(step::log, code) : code.get();
  }

  private NodeState run(Context<Object> context, Runnable handler) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    // Libraries look for their services and resources there, and may come from --classpath.
    thread.setContextClassLoader(factory.getClass().getClassLoader());
    try {
      access.during(
          context,
          () -> {
            handler.run();
            scheduler.runQueued();
            observe(requireNonNull(node).state());
          });
    } finally {
      thread.setContextClassLoader(usual);
    }
    return state();
  }

  @Override
  <T> T read(Function<Context<Object>, T> action) {
    return access.read(action);
  }

  @Override
  String label(M message) {
    return factory.label(message);
  }

  @Override
  Supplier<@Nullable Object> content(M message) {
    return () -> factory.content(message);
  }

  @Override
  public ScheduledExecutorService scheduler() {
    return scheduler;
  }
}
