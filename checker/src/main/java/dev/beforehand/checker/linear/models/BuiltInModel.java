package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.Model;
import java.util.List;

/** A model that has a name on the command line, and may know a faster way to run. */
public abstract class BuiltInModel<S, A> implements Model<S, A> {
  private final String name;
  public final List<String> operations;

  BuiltInModel(String name, String... operations) {
    this.name = name;
    this.operations = List.of(operations);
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
