package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.histories.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The base of the built-in models. Each has a name and a fixed list of operations, and may compile
 * itself into a form that is faster to search.
 */
public abstract class BuiltInModel<S, A> implements Model<S, A> {
  private final String name;
  final @Nullable Object initial;
  public final List<String> operations;

  BuiltInModel(String name, @Nullable Object initial, String... operations) {
    this.name = name;
    this.initial = initial;
    this.operations = List.of(operations);
  }

  /** Where several know the same operations, the first is the one that those operations name. */
  public static List<BuiltInModel<?, ?>> all(@Nullable Object initial) {
    Object value = CallReader.plain(initial);
    return List.of(
        new RegisterModel("register", value, "read", "write"),
        new RegisterModel("cas-register", value, "read", "write", "cas"),
        new VersionedRegisterModel(value),
        new MultiRegisterModel(value),
        new KeyValueModel(value),
        new MutexModel(),
        new OwnedMutexModel("owned-mutex", false),
        new OwnedMutexModel("reentrant-mutex", true));
  }

  /** Whether this models a lock, which takes no initial value. */
  public boolean isLock() {
    return operations.contains(Event.ACQUIRE);
  }

  /** What each register or key holds at first. A lock has no such value. */
  public final @Nullable Object firstValue() {
    return initial;
  }

  /** The values that a call must have found, if it took effect. */
  public List<@Nullable Object> valuesRead(Call call) {
    return List.of();
  }

  /** The values that a call left behind, if it took effect. */
  public List<@Nullable Object> valuesWritten(Call call) {
    return List.of();
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final A action(Call call) {
    if (!operations.contains(call.f())) {
      throw new IllegalArgumentException(
          "unknown operation '" + call.f() + "'; it has " + String.join(", ", operations));
    }
    return parse(call);
  }

  /** The action of a call that is one of the {@link #operations}. */
  abstract A parse(Call call);

  public CompiledModel compile(List<A> actions) {
    return new CompiledModel.Unoptimized<>(this, actions);
  }
}
