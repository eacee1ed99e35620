package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.ValueLabels;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The model {@code multi-register}: several registers under atomic transactions. The state holds
 * only the registers that differ from the initial value.
 */
final class MultiRegisterModel
    extends BuiltInModel<Map<String, @Nullable Object>, List<MultiRegisterModel.TransactionStep>> {

  record TransactionStep(boolean writes, String key, @Nullable Object value) {}

  MultiRegisterModel(@Nullable Object initial) {
    super("multi-register", initial, "txn");
  }

  @Override
  public Map<String, @Nullable Object> initial() {
    return Map.of();
  }

  @Override
  List<TransactionStep> parse(Call call) {
    if (!(call.value() instanceof List<?> steps)) {
      throw malformed(call.value());
    }
    List<TransactionStep> accesses = new ArrayList<>();
    for (Object step : steps) {
      if (!(step instanceof List<?> parts) || parts.size() != 3) {
        throw malformed(step);
      }
      boolean writes =
          switch (String.valueOf(parts.get(0)).toLowerCase(Locale.ROOT)) {
            case "write", "w" -> true;
            case "read", "r" -> false;
            default -> throw malformed(step);
          };
      if (!writes && call.returned() && call.result() == null) {
        throw new IllegalArgumentException("the ok of this txn does not say what it read");
      }
      if (writes || call.returned()) {
        accesses.add(new TransactionStep(writes, String.valueOf(parts.get(1)), parts.get(2)));
      }
    }
    return accesses;
  }

  private static IllegalArgumentException malformed(@Nullable Object found) {
    return new IllegalArgumentException(
        "a txn is a list of [read key value] and [write key value], not "
            + ValueLabels.value(found));
  }

  @Override
  public @Nullable Map<String, @Nullable Object> step(
      Map<String, @Nullable Object> state, List<TransactionStep> txn) {
    Map<String, @Nullable Object> next = state;
    boolean copied = false;
    for (TransactionStep access : txn) {
      if (Objects.equals(next.getOrDefault(access.key, initial), access.value)) {
        continue;
      }
      if (!access.writes) {
        return null;
      }
      next = copied ? next : new TreeMap<>(state);
      copied = true;
      if (Objects.equals(access.value, initial)) {
        next.remove(access.key);
      } else {
        next.put(access.key, access.value);
      }
    }
    return next;
  }

  @Override
  public List<@Nullable Object> valuesRead(Call call) {
    return values(call, false);
  }

  @Override
  public List<@Nullable Object> valuesWritten(Call call) {
    return values(call, true);
  }

  private List<@Nullable Object> values(Call call, boolean written) {
    List<@Nullable Object> values = new ArrayList<>();
    parse(call).stream()
        .filter(access -> access.writes == written)
        .forEach(access -> values.add(access.value));
    return values;
  }

  @Override
  public boolean isRead(List<TransactionStep> txn) {
    return txn.stream().noneMatch(TransactionStep::writes);
  }

  @Override
  public String describe(Map<String, @Nullable Object> state) {
    if (state.isEmpty()) {
      return "every register holds " + ValueLabels.value(initial);
    }
    StringJoiner entries = new StringJoiner(", ");
    state.forEach((key, value) -> entries.add(key + " = " + ValueLabels.value(value)));
    return "the registers have " + ValueLabels.clip(entries.toString());
  }

  @Override
  public String refusal(Map<String, @Nullable Object> state, List<TransactionStep> txn) {
    Map<String, @Nullable Object> before = state;
    for (TransactionStep access : txn) {
      Map<String, @Nullable Object> after = step(before, List.of(access));
      if (after == null) {
        return "a read of %s would return %s, not %s"
            .formatted(
                access.key,
                ValueLabels.value(before.getOrDefault(access.key, initial)),
                ValueLabels.value(access.value));
      }
      before = after;
    }
    throw new IllegalStateException("the txn fits");
  }
}
