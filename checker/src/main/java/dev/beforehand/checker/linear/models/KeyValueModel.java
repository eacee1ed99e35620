package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.CompiledModel.ActionKind;
import dev.beforehand.checker.linear.models.RegisterModel.RegisterAction;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The model {@code kv}: one key of a store with get, put and append. A missing value is the empty
 * string.
 */
public final class KeyValueModel extends BuiltInModel<Object, KeyValueModel.KeyValueAction> {

  /** The value is what a get returned or what an update wrote. */
  record KeyValueAction(ActionKind kind, Object value, boolean resultUnknown) {}

  KeyValueModel(@Nullable Object initial) {
    super("kv", orEmpty(initial), "get", "put", "append");
  }

  private static Object orEmpty(@Nullable Object value) {
    return value == null ? "" : value;
  }

  @Override
  public Object initial() {
    return orEmpty(initial);
  }

  @Override
  KeyValueAction parse(Call call) {
    if (call.f().equals("get")) {
      return new KeyValueAction(ActionKind.READ, orEmpty(call.result()), !call.returned());
    }
    Object value = orEmpty(call.value());
    if (call.f().equals("put")) {
      return new KeyValueAction(ActionKind.OVERWRITE, value, false);
    }
    if (!(value instanceof String)) {
      throw new IllegalArgumentException("append takes a string, not " + ValueLabels.value(value));
    }
    return new KeyValueAction(ActionKind.EXTEND, value, false);
  }

  @Override
  public @Nullable Object step(Object state, KeyValueAction action) {
    return switch (action.kind) {
      case OVERWRITE -> action.value;
      case EXTEND -> state.toString() + action.value;
      default -> action.resultUnknown || state.equals(action.value) ? state : null;
    };
  }

  @Override
  public List<@Nullable Object> valuesRead(Call call) {
    return isRead(parse(call)) && call.returned()
        ? Collections.singletonList(parse(call).value)
        : List.of();
  }

  @Override
  public List<@Nullable Object> valuesWritten(Call call) {
    return isRead(parse(call)) ? List.of() : Collections.singletonList(parse(call).value);
  }

  @Override
  public boolean isRead(KeyValueAction action) {
    return action.kind == ActionKind.READ;
  }

  @Override
  public String describe(Object state) {
    return "the key holds " + ValueLabels.value(state);
  }

  @Override
  public String refusal(Object state, KeyValueAction get) {
    if (state instanceof String held && get.value instanceof String got) {
      int same = Arrays.mismatch(held.toCharArray(), got.toCharArray());
      // Back to the start of a word, which also keeps a surrogate pair together.
      same = held.lastIndexOf(' ', same - 1) + 1;
      if (same > 16) {
        return "after the first %d characters, a get would go on with %s, not %s"
            .formatted(
                same,
                ValueLabels.value(held.substring(same)),
                ValueLabels.value(got.substring(same)));
      }
    }
    return "a get would return %s, not %s"
        .formatted(ValueLabels.value(state), ValueLabels.value(get.value));
  }

  @Override
  public CompiledModel compile(List<KeyValueAction> actions) {
    if (actions.stream().noneMatch(action -> action.kind == ActionKind.EXTEND)) {
      return new CompiledRegister(
          initial(), actions.stream().map(KeyValueModel::asAccess).toList());
    }
    return new CompiledAppendableString(initial(), actions);
  }

  private static RegisterAction asAccess(KeyValueAction action) {
    return action.kind == ActionKind.READ
        ? new RegisterAction(true, action.value, false, null)
        : RegisterAction.write(action.value);
  }
}
