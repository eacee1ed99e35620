package dev.beforehand.checker.linear;

import dev.beforehand.checker.linear.KeyValue.Command;
import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A string that is put, appended to and read. Only a string that begins some get's result can ever
 * be seen, so all others are one state. That spares the search every order of concurrent appends
 * but the one that was read, and it never builds a string.
 */
final class TextMachine implements Machine {

  /**
   * The first {@code length} characters that the sorted results {@code from} to {@code to} share.
   */
  private record Prefix(int from, int to, int length) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Prefix that && from == that.from && length == that.length;
    }

    @Override
    public int hashCode() {
      return from * 8191 + length;
    }
  }

  private static final Prefix UNSEEN = new Prefix(-1, -1, 0);
  private static final Prefix WILDCARD = new Prefix(-2, -2, 0);

  private final List<Command> commands;
  private final String[] results;
  // For a get or a put, the state that is its value.
  private final Prefix[] wholes;
  private final Prefix initial;

  TextMachine(Object start, List<Command> commands) {
    this.commands = commands;
    results =
        commands.stream()
            .filter(command -> command.effect() == Effect.READ)
            .map(command -> text(command.value()))
            .sorted()
            .toArray(String[]::new);
    Prefix empty = new Prefix(0, results.length, 0);
    initial = extend(empty, text(start));
    wholes = new Prefix[commands.size()];
    for (int i = 0; i < wholes.length; i++) {
      String text = text(commands.get(i).value());
      if (effect(i) == Effect.READ) {
        // A string sorts before all that extend it.
        int at = Arrays.binarySearch(results, text);
        wholes[i] = new Prefix(at, at + 1, text.length());
      } else {
        wholes[i] = effect(i) == Effect.OVERWRITE ? extend(empty, text) : UNSEEN;
      }
    }
  }

  private static String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw new InputException(
        "model kv: a key that is appended to holds strings, not " + Words.value(value));
  }

  @Override
  public Object initial() {
    return initial;
  }

  @Override
  public @Nullable Object step(Object state, int action) {
    return switch (effect(action)) {
      case OVERWRITE -> wholes[action];
      case EXTEND -> extend((Prefix) state, (String) commands.get(action).value());
      default -> state.equals(wholes[action]) || state.equals(WILDCARD) ? state : null;
    };
  }

  private Prefix extend(Prefix prefix, String more) {
    if (prefix.from < 0) {
      return prefix;
    }
    int from = firstAbove(prefix, more, -1);
    if (from == prefix.to || !results[from].startsWith(more, prefix.length)) {
      return UNSEEN;
    }
    return new Prefix(from, firstAbove(prefix, more, 0), prefix.length + more.length());
  }

  /** The first result with this prefix whose sequel compares above {@code sign} with the text. */
  private int firstAbove(Prefix prefix, String text, int sign) {
    int low = prefix.from;
    int high = prefix.to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(results[middle], prefix.length, text) > sign) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static int compare(String result, int offset, String text) {
    int shared = Math.min(text.length(), result.length() - offset);
    for (int i = 0; i < shared; i++) {
      int difference = result.charAt(offset + i) - text.charAt(i);
      if (difference != 0) {
        return difference;
      }
    }
    return shared - text.length();
  }

  @Override
  public Effect effect(int action) {
    return commands.get(action).effect();
  }

  @Override
  public boolean isUnseen(Object state) {
    return state.equals(UNSEEN);
  }

  @Override
  public Object wildcard() {
    return WILDCARD;
  }
}
