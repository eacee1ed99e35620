package dev.beforehand.impl.nodes;

import static java.util.Objects.requireNonNull;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.step.ContextMisuseException;
import dev.beforehand.impl.step.MessageLabels;
import dev.beforehand.impl.step.NodeStep;
import dev.beforehand.impl.step.StepFunction;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@link Node} with its {@link Environment}. A subclass runs the node in each step. */
abstract class HostedNode<M> implements Environment<M> {

  /** A node's message on its way. Histories show what it held when it was sent. */
  private record Packet(String label, SharedValue message) implements MessageLabels.Labelled {
    @Override
    public @Nullable Object content() {
      return message.content();
    }
  }

  /** A value that must not change, and the words for it if it does. */
  private record Handover(SharedValue value, Supplier<String> complaint) {}

  final NodeFactory<M> factory;

  /** All that is random in this start of the node follows from it. */
  final int seed;

  private final int self;
  private final int nodes;
  private final List<Integer> servers;
  private final Store store;
  private final List<Handover> handovers;
  private final Random random;
  private NodeState state = new NodeState(this, NodeState.STARTING);
  private @Nullable SharedValue lastView;

  /** After a crash, it takes over from the host before it. */
  HostedNode(NodeFactory<M> factory, Context<Object> context, @Nullable HostedNode<M> crashed) {
    this.factory = factory;
    this.self = context.self();
    this.nodes = context.nodes();
    this.servers = context.servers();
    this.store = crashed == null ? new Store() : crashed.store;
    this.handovers = crashed == null ? new ArrayList<>() : crashed.handovers;
    store.requireUnchanged();
    this.seed = context.random(Integer.MAX_VALUE);
    this.random = new Random(seed);
  }

  static <M> HostedNode<M> of(
      NodeFactory<M> factory, Context<Object> context, @Nullable HostedNode<M> crashed) {
    return ((NodeStep) context).isThreaded()
        ? new ThreadedNode<>(factory, context, crashed)
        : new UnthreadedNode<>(factory, context, crashed);
  }

  /** The host of the node that takes this one's place after a crash. */
  HostedNode<M> successor(Context<Object> context) {
    return of(factory, context, this);
  }

  abstract NodeState start(Context<Object> context);

  abstract NodeState call(Request request, Context<Object> context);

  abstract NodeState receive(int from, M message, Context<Object> context);

  abstract NodeState fire(String timer, Context<Object> context);

  /** Lets the node's code use the context of the step that it is in. */
  abstract <T> T read(Function<Context<Object>, T> action);

  abstract String label(M message);

  /** Gives the part of a message that histories show, and that must not change. */
  abstract Supplier<@Nullable Object> content(M message);

  @SuppressWarnings("unchecked") // Only the nodes of this factory send.
  NodeState receive(Received<Object> received, Context<Object> context) {
    return receive(received.from(), (M) ((Packet) received.message()).message().value(), context);
  }

  /** The process crashes, or its run ends. */
  void stop() {
    store.powerOff();
  }

  /** Begins the first step. */
  final void openStore() {
    store.logTo((words, undo) -> use(step -> ((NodeStep) step).wrote(words, undo)));
    store.recover(clock(), seed, loss -> use(step -> ((NodeStep) step).log("The crash " + loss)));
  }

  private void use(Consumer<Context<Object>> action) {
    read(
        step -> {
          action.accept(step);
          return step;
        });
  }

  final NodeState state() {
    return state;
  }

  final void observe(Object view) {
    requireNonNull(view, "state() returned null");
    // A collection that has emptied again by the end of the run would pass the check there.
    if (lastView != null && lastView.hasChanged()) {
      throw ContextMisuseException.withoutLocation(
          "changed what state() gave earlier; give a copy");
    }
    if (!state.view().equals(view)) {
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
    use(
        context -> {
          if (message == null) {
            throw new ContextMisuseException("sent null as a message");
          }
          String label = requireNonNull(label(message), "label returned null");
          SharedValue shared = SharedValue.of(message, content(message));
          context.send(to, new Packet(label, shared));
          watch(
              shared,
              () ->
                  "%s to %s changed after it was sent, and sender and receiver share it; let the one that changes it work on a copy"
                      .formatted(label, StepFunction.name(to)));
        });
  }

  @Override
  public Clock clock() {
    return new SimulatedClock(() -> read(Context::now), ZoneOffset.UTC);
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
    use(context -> context.ok(request, result));
    if (result != null) {
      watch(
          SharedValue.of(result),
          () -> "result of " + request.name() + " changed after it was given; give a copy");
    }
  }

  @Override
  public void fail(Request request) {
    use(context -> context.fail(request));
  }

  @Override
  public void info(Request request) {
    use(context -> context.info(request));
  }

  @Override
  public void grant(long token) {
    use(context -> context.grant(token));
  }

  @Override
  public void grant(long token, Duration lease) {
    use(context -> context.grant(token, lease));
  }
}
