package dev.beforehand.histories;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What an event is. The four kinds of operation record mean what they mean in Jepsen. */
public enum EventType {
  SEND,
  RECEIVE,
  LOCAL,
  /** An operation is called. */
  INVOKE,
  /** The operation took effect. */
  OK,
  /** The operation did not happen. */
  FAIL,
  /** Nobody knows whether the operation took effect. */
  INFO,
  CRASH,
  RESTART;

  private static final Map<String, EventType> BY_LABEL =
      Arrays.stream(values()).collect(Collectors.toMap(type -> type.label, type -> type));

  private final String label = name().toLowerCase(Locale.ROOT);

  /** The type with this name, in any letter case. */
  public static Optional<EventType> named(String name) {
    // Readers ask for each record, so the usual spelling is found without converting it.
    EventType exact = BY_LABEL.get(name);
    return Optional.ofNullable(exact != null ? exact : BY_LABEL.get(name.toLowerCase(Locale.ROOT)));
  }

  /**
   * The type with this name, in any letter case.
   *
   * @throws InputException if there is none
   */
  public static EventType of(String name) {
    return named(name.strip())
        .orElseThrow(
            () ->
                new InputException(
                    "unknown type \"" + name + "\"; the types are " + Arrays.toString(values())));
  }

  /** Whether this is the call of an operation or its completion. */
  public boolean isOperation() {
    return this == INVOKE || this == OK || this == FAIL || this == INFO;
  }

  /** Whether the process loses its holds and open operations here. A restart implies a crash. */
  public boolean isCrashOrRestart() {
    return this == CRASH || this == RESTART;
  }

  @Override
  public String toString() {
    return label;
  }
}
