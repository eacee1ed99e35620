package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.models.RegisterModel.RegisterAction;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A register prepared for the search. All values that no read or cas of this key asks for are one
 * state: the same operations fit each of them and lead to the same values, so no verdict can depend
 * on which it is.
 */
final class CompiledRegister implements CompiledModel {
  private static final int[] NOTHING = {};

  /** A value, compared by identity, with the actions that set it. */
  private static final class InternedValue {
    final IntArrayList setters = new IntArrayList(1);
    int[] enablers = NOTHING;
  }

  private final InternedValue unobservable = new InternedValue();
  private final InternedValue wildcard = new InternedValue();
  private final InternedValue initial;
  private final @Nullable InternedValue[] needs;
  private final @Nullable InternedValue[] gives;

  CompiledRegister(@Nullable Object start, List<RegisterAction> actions) {
    needs = new InternedValue[actions.size()];
    gives = new InternedValue[actions.size()];
    Map<@Nullable Object, InternedValue> values = new HashMap<>();
    for (int i = 0; i < needs.length; i++) {
      if (actions.get(i).tests()) {
        needs[i] = values.computeIfAbsent(actions.get(i).needs(), value -> new InternedValue());
      }
    }
    for (int i = 0; i < gives.length; i++) {
      if (!actions.get(i).isRead()) {
        InternedValue value = values.getOrDefault(actions.get(i).gives(), unobservable);
        value.setters.add(i);
        gives[i] = value;
      }
    }
    values.values().forEach(value -> value.enablers = value.setters.toIntArray());
    initial = values.getOrDefault(start, unobservable);
  }

  @Override
  public Object initial() {
    return initial;
  }

  @Override
  public @Nullable Object step(Object state, int action) {
    InternedValue needed = needs[action];
    if (needed != null && needed != state && state != wildcard) {
      return null;
    }
    return gives[action] == null ? state : gives[action];
  }

  @Override
  public ActionKind kind(int action) {
    return gives[action] == null
        ? ActionKind.READ
        : needs[action] == null ? ActionKind.OVERWRITE : ActionKind.OTHER;
  }

  @Override
  public boolean isUnobservable(Object state) {
    return state == unobservable;
  }

  @Override
  public Object wildcard() {
    return wildcard;
  }

  @Override
  public int[] enablers(int action) {
    InternedValue needed = needs[action];
    return needed == null ? NOTHING : needed.enablers;
  }
}
