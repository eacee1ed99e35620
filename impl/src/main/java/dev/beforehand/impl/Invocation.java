package dev.beforehand.impl;

import org.jspecify.annotations.Nullable;

/**
 * An operation that a client may call.
 *
 * @param name what it does, such as {@code write}
 * @param key the register, lock or other object that it is about, if there are several
 * @param argument an immutable value, which a history shows as JSON
 */
public record Invocation(String name, @Nullable String key, @Nullable Object argument) {

  /** An operation with no key and no argument. */
  public static Invocation of(String name) {
    return new Invocation(name, null, null);
  }
}
