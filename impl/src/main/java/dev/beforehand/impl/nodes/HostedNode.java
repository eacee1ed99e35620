package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.step.ContextMisuseException;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.impl.step.WriteLog;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@link Node} with its {@link Environment}. It turns each step into calls of the node. */
final class HostedNode<M> implements Environment<M> {

  /** A node's message on its way. Histories show what it held when it was sent. */
  private record Packet(String label, SharedValue message) implements MessageLabels.Labelled {
    @Override
    public @Nullable Object content() {
      return message.content();
    }
  }

  /** A value that must not change, and the words for it if it does. */
  private record Handover(SharedValue value, Supplier<String> complaint) {}

  private final NodeFactory<M> factory;
  private final int self;
  private final int nodes;
  private final List<Integer> servers;
  private final Store store;
  private final List<Handover> handovers;
  private final Random random;
  private final StepAccess access;
  private final SimulatedScheduler scheduler;
  private @Nullable Node<M> node;
  private @Nullable NodeState state;
  private @Nullable SharedValue lastView;

  HostedNode(NodeFactory<M> factory, Context<Object> context) {
    this(factory, context, new Store(), new ArrayList<>());
  }

  private HostedNode(
      NodeFactory<M> factory, Context<Object> context, Store store, List<Handover> handovers) {
    this.factory = factory;
    this.self = context.self();
    this.nodes = context.nodes();
    this.servers = context.servers();
    this.store = store;
    this.handovers = handovers;
    this.random = new Random(context.random(Integer.MAX_VALUE));
    this.access = new StepAccess(factory.threadUse);
    this.scheduler = new SimulatedScheduler(access);
    store.logTo((key, undo) -> access.use(step -> ((WriteLog) step).wrote(key, undo)));
  }

  /** The host of the node that takes this one's place after a crash. */
  HostedNode<M> successor(Context<Object> context) {
    store.requireUnchanged();
    return new HostedNode<>(factory, context, store, handovers);
  }

  NodeState start(Context<Object> context) {
    return step(context, () -> node = requireNonNull(factory.create(this), "create returned null"));
  }

  NodeState call(Request request, Context<Object> context) {
    return step(context, () -> requireNonNull(node).onCall(request));
  }

  @SuppressWarnings("unchecked") // Only the nodes of this factory send.
  NodeState receive(Received<Object> received, Context<Object> context) {
    M message = (M) ((Packet) received.message()).message().value();
    return step(context, () -> requireNonNull(node).onMessage(received.from(), message));
  }

  NodeState fire(String timer, Context<Object> context) {
    return step(context, () -> scheduler.fire(timer));
  }

  private NodeState step(Context<Object> context, Runnable handler) {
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
            observe(requireNonNull(requireNonNull(node).state(), "state() returned null"));
          });
    } finally {
      thread.setContextClassLoader(usual);
    }
    return requireNonNull(state);
  }

  private void observe(Object view) {
    // A collection that has emptied again by the end of the run would pass the check there.
    if (lastView != null && lastView.hasChanged()) {
      throw ContextMisuseException.withoutLocation(
          "changed what state() gave earlier; give a copy");
    }
    if (state == null || !state.view().equals(view)) {
      state = new NodeState(this, view);
      lastView = SharedValue.of(view);
      watch(lastView, () -> "state changed after state() gave it; give a copy");
    }
  }

  private void watch(SharedValue value, Supplier<String> complaint) {
    handovers.add(new Handover(value, complaint));
  }

  Optional<String> changedValue() {
    return handovers.stream()
        .filter(handover -> handover.value().hasChanged())
        .findFirst()
        .map(handover -> StepFunction.name(self) + "'s " + handover.complaint().get());
  }

  @Override
  public int self() {
    return self;
  }

  @Override
  public int nodes() {
    return nodes;
  }

  @Override
  public List<Integer> servers() {
    return servers;
  }

  @Override
  public void send(int to, M message) {
    access.use(
        context -> {
          if (message == null) {
            throw new ContextMisuseException("sent null as a message");
          }
          String label = requireNonNull(factory.label(message), "label returned null");
          SharedValue shared = SharedValue.of(message, () -> factory.content(message));
          context.send(to, new Packet(label, shared));
          watch(
              shared,
              () ->
                  "%s to %s changed after it was sent, and sender and receiver share it; let the one that changes it work on a copy"
                      .formatted(label, StepFunction.name(to)));
        });
  }

  @Override
  public ScheduledExecutorService scheduler() {
    return scheduler;
  }

  @Override
  public Clock clock() {
    return new SimulatedClock(access, ZoneOffset.UTC);
  }

  @Override
  public Random random() {
    return random;
  }

  @Override
  public Store store() {
    return store;
  }

  @Override
  public void ok(Request request, @Nullable Object result) {
    access.use(context -> context.ok(request, result));
    if (result != null) {
      watch(
          SharedValue.of(result),
          () -> "result of " + request.name() + " changed after it was given; give a copy");
    }
  }

  @Override
  public void fail(Request request) {
    access.use(context -> context.fail(request));
  }

  @Override
  public void info(Request request) {
    access.use(context -> context.info(request));
  }

  @Override
  public void grant(long token) {
    access.use(context -> context.grant(token));
  }

  @Override
  public void grant(long token, Duration lease) {
    access.use(context -> context.grant(token, lease));
  }
}
