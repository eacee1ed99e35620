package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.KeyValueModel.KeyValueAction;
import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key with put, append and get, prepared for the search. A state is a prefix of some get's
 * result, so no string is ever built.
 *
 * <p>All other strings are one state: appends cannot turn them into any get's result, so no get
 * fits until a put replaces them. That spares the search every order of concurrent appends but
 * those that were read.
 */
final class CompiledAppendableString implements CompiledModel {

  /**
   * The first {@code length} characters that the sorted results {@code from} to {@code to} share.
   */
  private record ResultPrefix(int from, int to, int length) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ResultPrefix that && from == that.from && length == that.length;
    }

    @Override
    public int hashCode() {
      return from * 8191 + length;
    }
  }

  private static final ResultPrefix UNOBSERVABLE = new ResultPrefix(-1, -1, 0);
  private static final ResultPrefix WILDCARD = new ResultPrefix(-2, -2, 0);

  private final List<KeyValueAction> actions;
  private final String[] results;
  // For a get or a put, the state that is its value.
  private final ResultPrefix[] wholeValues;
  private final ResultPrefix initial;

  CompiledAppendableString(Object start, List<KeyValueAction> actions) {
    this.actions = actions;
    results =
        actions.stream()
            .filter(action -> action.kind() == ActionKind.READ)
            .map(action -> text(action.value()))
            .sorted()
            .toArray(String[]::new);
    ResultPrefix empty = new ResultPrefix(0, results.length, 0);
    initial = extend(empty, text(start));
    wholeValues = new ResultPrefix[actions.size()];
    for (int i = 0; i < wholeValues.length; i++) {
      String text = text(actions.get(i).value());
      if (kind(i) == ActionKind.READ) {
        // A string sorts before all that extend it.
        int at = Arrays.binarySearch(results, text);
        wholeValues[i] = new ResultPrefix(at, at + 1, text.length());
      } else {
        wholeValues[i] = kind(i) == ActionKind.OVERWRITE ? extend(empty, text) : UNOBSERVABLE;
      }
    }
  }

  private static String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw new InputException(
        "model kv: a key that is appended to holds strings, not " + ValueLabels.value(value));
  }

  @Override
  public Object initial() {
    return initial;
  }

  @Override
  public @Nullable Object step(Object state, int action) {
    return switch (kind(action)) {
      case OVERWRITE -> wholeValues[action];
      case EXTEND -> extend((ResultPrefix) state, (String) actions.get(action).value());
      default -> state.equals(wholeValues[action]) || state.equals(WILDCARD) ? state : null;
    };
  }

  private ResultPrefix extend(ResultPrefix prefix, String more) {
    if (prefix.from < 0) {
      return prefix;
    }
    int from = firstAbove(prefix, more, -1);
    if (from == prefix.to || !results[from].startsWith(more, prefix.length)) {
      return UNOBSERVABLE;
    }
    return new ResultPrefix(from, firstAbove(prefix, more, 0), prefix.length + more.length());
  }

  /** The first result with this prefix whose next characters compare above {@code sign}. */
  private int firstAbove(ResultPrefix prefix, String text, int sign) {
    // Written out without a lambda, as this is the inner loop of the search.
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
  public ActionKind kind(int action) {
    return actions.get(action).kind();
  }

  @Override
  public boolean isUnobservable(Object state) {
    return state.equals(UNOBSERVABLE);
  }

  @Override
  public Object wildcard() {
    return WILDCARD;
  }
}
