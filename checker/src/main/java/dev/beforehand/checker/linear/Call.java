package dev.beforehand.checker.linear;

import org.jspecify.annotations.Nullable;

/**
 * An operation as a model sees it. Values are plain data: null, booleans, strings, whole numbers as
 * {@code Long}, other numbers, lists, and maps with string keys.
 *
 * @param f the operation's name, in lower case
 * @param argument the value of the invocation
 * @param result the value of the {@code ok}, if it {@code returned}
 * @param returned false if nobody knows the result, so that a model must accept any
 */
public record Call(
    String process,
    String f,
    @Nullable Object argument,
    @Nullable Object result,
    boolean returned) {

  /** What an update wrote: as in Jepsen the completion's value, or else the invocation's. */
  public @Nullable Object value() {
    return result != null ? result : argument;
  }
}
