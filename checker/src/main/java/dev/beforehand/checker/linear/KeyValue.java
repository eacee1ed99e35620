package dev.beforehand.checker.linear;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key of a store with get, put and append. A missing value is the empty string. */
final class KeyValue extends BuiltIn<Object, KeyValue.Command> {

  /** The value is what a get returned or what an update wrote. */
  record Command(Machine.Effect effect, Object value, boolean blind) {}

  private final Object initial;

  KeyValue(@Nullable Object initial) {
    super("kv", "get", "put", "append");
    this.initial = orEmpty(initial);
  }

  private static Object orEmpty(@Nullable Object value) {
    return value == null ? "" : value;
  }

  @Override
  public Object initial() {
    return initial;
  }

  @Override
  Command known(Call call) {
    if (call.f().equals("get")) {
      return new Command(Machine.Effect.READ, orEmpty(call.result()), !call.returned());
    }
    Object value = orEmpty(call.value());
    if (call.f().equals("put")) {
      return new Command(Machine.Effect.OVERWRITE, value, false);
    }
    if (!(value instanceof String)) {
      throw new IllegalArgumentException("append takes a string, not " + Words.value(value));
    }
    return new Command(Machine.Effect.EXTEND, value, false);
  }

  @Override
  public @Nullable Object step(Object state, Command command) {
    return switch (command.effect) {
      case OVERWRITE -> command.value;
      case EXTEND -> state.toString() + command.value;
      default -> command.blind || state.equals(command.value) ? state : null;
    };
  }

  @Override
  public boolean isRead(Command command) {
    return command.effect == Machine.Effect.READ;
  }

  @Override
  public String describe(Object state) {
    return "the key holds " + Words.value(state);
  }

  @Override
  public String refusal(Object state, Command get) {
    if (state instanceof String held && get.value instanceof String got) {
      int same = Arrays.mismatch(held.toCharArray(), got.toCharArray());
      // Back to the start of a word, which also keeps a surrogate pair together.
      same = held.lastIndexOf(' ', same - 1) + 1;
      if (same > 16) {
        return "after the first %d characters, a get would go on with %s, not %s"
            .formatted(same, Words.value(held.substring(same)), Words.value(got.substring(same)));
      }
    }
    return "a get would return %s, not %s".formatted(Words.value(state), Words.value(get.value));
  }

  @Override
  Machine machine(List<Command> commands) {
    if (commands.stream().noneMatch(command -> command.effect == Machine.Effect.EXTEND)) {
      return new RegisterMachine(initial, commands.stream().map(KeyValue::asAccess).toList());
    }
    return new TextMachine(initial, commands);
  }

  private static Register.Access asAccess(Command command) {
    return command.effect == Machine.Effect.READ
        ? new Register.Access(true, command.value, false, null)
        : Register.Access.write(command.value);
  }
}
