package dev.beforehand.checker.linear;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a history's operations into the {@link Call}s and actions that a model sees. */
public final class CallReader {
  private CallReader() {}

  public static Call call(History history, Operation operation) {
    return new Call(
        history.processName(operation.invoke()),
        operation.f(),
        plain(history.value(operation.invoke())),
        operation.isOk() ? plain(history.value(operation.end())) : null,
        operation.isOk());
  }

  public static <A> A action(History history, Model<?, A> model, Operation operation) {
    Call call = call(history, operation);
    try {
      return model.action(call);
    } catch (IllegalArgumentException e) {
      throw history.badInput(operation.invoke(), "model " + model.name() + ": " + e.getMessage());
    }
  }

  /** One form for values that mean the same, such as 3 and 3.0, whichever reader made them. */
  public static @Nullable Object plain(@Nullable Object value) {
    if (value == null || value instanceof Long || value instanceof String) {
      return value;
    }
    if (value instanceof Number number) {
      return number(number);
    }
    Object data = value instanceof List ? value : PlainValues.plain(value);
    if (data instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>(list.size());
      for (Object item : list) {
        items.add(plain(item));
      }
      return items;
    }
    if (data instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(key, plain(entry)));
      return entries;
    }
    return data;
  }

  private static Number number(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      return number;
    }
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    boolean whole = exact.scale() <= 0 && exact.toBigInteger().bitLength() < Long.SIZE;
    return whole ? (Number) exact.longValue() : exact;
  }
}
