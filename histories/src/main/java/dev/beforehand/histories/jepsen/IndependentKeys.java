package dev.beforehand.histories.jepsen;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import java.util.List;

/**
 * Unwraps the operations of Jepsen's {@code independent} workloads, which test many keys in one
 * history and write each value as {@code [key value]}.
 */
public final class IndependentKeys {
  private IndependentKeys() {}

  /** The event with its key in the place where properties and reports look for it. */
  public static Event unwrapped(Event event) {
    if (!event.type().isOperation() || event.value() == null) {
      return event;
    }
    if (event.value() instanceof List<?> pair && pair.size() == 2) {
      String key = PlainValues.text(pair.get(0));
      return new Event(
          event.process(),
          event.type(),
          event.f(),
          event.message(),
          event.to(),
          pair.get(1),
          event.key() == null ? key : event.key() + "/" + key,
          event.clock(),
          event.time(),
          event.index(),
          event.token(),
          event.lease(),
          event.extra());
    }
    if (event.type() == EventType.INVOKE || event.type() == EventType.OK) {
      throw new InputException("with independent keys, a value must be [key value]");
    }
    // Logs put the error here, and the call has the key.
    return event;
  }
}
