package dev.beforehand.checker.linear;

import dev.beforehand.checker.linear.Register.Access;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A register in which all the values that no operation asks for are one state. */
final class RegisterMachine implements Machine {
  private static final int[] NOTHING = {};

  /** A value, compared by identity, with the actions that set it. */
  private static final class Cell {
    final IntArrayList setters = new IntArrayList(1);
    int[] enablers = NOTHING;
  }

  private final Cell unseen = new Cell();
  private final Cell wildcard = new Cell();
  private final Cell initial;
  private final @Nullable Cell[] needs;
  private final @Nullable Cell[] gives;

  RegisterMachine(@Nullable Object start, List<Access> actions) {
    needs = new Cell[actions.size()];
    gives = new Cell[actions.size()];
    Map<@Nullable Object, Cell> cells = new HashMap<>();
    for (int i = 0; i < needs.length; i++) {
      if (actions.get(i).tests()) {
        needs[i] = cells.computeIfAbsent(actions.get(i).needs(), value -> new Cell());
      }
    }
    for (int i = 0; i < gives.length; i++) {
      if (!actions.get(i).isRead()) {
        Cell cell = cells.getOrDefault(actions.get(i).gives(), unseen);
        cell.setters.add(i);
        gives[i] = cell;
      }
    }
    cells.values().forEach(cell -> cell.enablers = cell.setters.toIntArray());
    initial = cells.getOrDefault(start, unseen);
  }

  @Override
  public Object initial() {
    return initial;
  }

  @Override
  public @Nullable Object step(Object state, int action) {
    Cell needed = needs[action];
    if (needed != null && needed != state && state != wildcard) {
      return null;
    }
    return gives[action] == null ? state : gives[action];
  }

  @Override
  public Effect effect(int action) {
    return gives[action] == null
        ? Effect.READ
        : needs[action] == null ? Effect.OVERWRITE : Effect.OTHER;
  }

  @Override
  public boolean isUnseen(Object state) {
    return state == unseen;
  }

  @Override
  public Object wildcard() {
    return wildcard;
  }

  @Override
  public int[] enablers(int action) {
    Cell needed = needs[action];
    return needed == null ? NOTHING : needed.enablers;
  }
}
