package dev.beforehand.checker.linear;

import java.util.List;

/** A model that has a name on the command line, and may know a faster way to run. */
abstract class BuiltIn<S, A> implements Model<S, A> {
  private final String name;
  final List<String> operations;

  BuiltIn(String name, String... operations) {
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
    return known(call);
  }

  /** The action of a call that is one of the {@link #operations}. */
  abstract A known(Call call);

  Machine machine(List<A> actions) {
    return new Machine.Plain<>(this, actions);
  }
}
