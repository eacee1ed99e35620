package dev.beforehand.impl.nodes;

import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.step.MessageLabels;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A service whose processes are mutable {@link Node}s, such as adapters of an existing library. A
 * subclass gives {@link #traits} and {@link #create}, and is tested like any other service, but in
 * the simulator alone.
 *
 * <p>One factory serves all runs and threads, so it keeps nothing in its fields but parameters.
 *
 * @param <M> the messages, which may be any objects
 */
public abstract class NodeFactory<M> implements Service<Object, Object> {
  // A stray thread may act when its run is long over, so what it did fails all later runs.
  final AtomicReference<@Nullable String> threadUse = new AtomicReference<>();

  // What threaded nodes have done that the seed does not decide.
  final Set<String> uncontrolled = ConcurrentHashMap.newKeySet();

  /** Makes a node and starts it. Each process gets a new one in each run, and after each crash. */
  public abstract Node<M> create(Environment<M> environment);

  /**
   * The message's kind, as histories and reports name it: by default an enum constant's name, or
   * the name of its class in capitals. The search aims faults at each kind.
   */
  public String label(M message) {
    return message instanceof Enum<?> constant
        ? constant.name()
        : MessageLabels.labelOfClass(ClassNames.named(message.getClass()));
  }

  /** What histories and reports show of a message beside its label. By default, all its fields. */
  public @Nullable Object content(M message) {
    return message instanceof Enum ? null : message;
  }

  @Override
  public final Object initial(Context<Object> context) {
    return HostedNode.of(this, context, null).start(context);
  }

  @Override
  public final Object onRestart(Object before, Context<Object> context) {
    return host(before).successor(context).start(context);
  }

  @Override
  public final Object onCall(Object state, Request request, Context<Object> context) {
    return host(state).call(request, context);
  }

  @Override
  public final Object onMessage(Object state, Received<Object> received, Context<Object> context) {
    return host(state).receive(received, context);
  }

  @Override
  public final Object onTimer(Object state, String timer, Context<Object> context) {
    return host(state).fire(timer, context);
  }

  @Override
  public final boolean isWithinBounds(Object state) {
    return true;
  }

  @Override
  public final String describe(Object state) {
    return PlainValues.text(NodeState.visible(state));
  }

  /**
   * What these nodes have done that could make two runs of a seed differ.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc knows the tag.
  public final List<String> uncontrolledUses() {
    return uncontrolled.stream().sorted().toList();
  }

  private static HostedNode<?> host(Object state) {
    return ((NodeState) state).host();
  }
}
