package dev.beforehand.histories;

import dev.beforehand.histories.util.PlainValues;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Unwraps the operations of Jepsen's {@code independent} workloads, which test many keys in one
 * history and write each value as {@code [key value]}.
 */
public final class IndependentKeys {
  /** The field by which an exported operation says that its value is wrapped. */
  public static final String MARK = "independent";

  private IndependentKeys() {}

  /** Whether the event itself says that its value is wrapped. */
  public static boolean isMarked(Event event) {
    return event.key() == null
        && event.value() instanceof List
        && Boolean.TRUE.equals(event.extra().get(MARK));
  }

  /** The history with its values unwrapped, if each is a pair and none has been unwrapped yet. */
  public static Optional<History> ifAllWrapped(History history) {
    boolean anyValue =
        IntStream.range(0, history.size())
            .anyMatch(id -> history.type(id).isOperation() && history.value(id) instanceof List);
    try {
      return anyValue && !HistoryOrigin.of(history).independent()
          ? Optional.of(history.rewritten(id -> unwrapped(history.event(id))))
          : Optional.empty();
    } catch (InputException e) {
      return Optional.empty();
    }
  }

  /** The event with its key in the place where properties and reports look for it. */
  public static Event unwrapped(Event event) {
    if (!event.type().isOperation() || event.value() == null) {
      return event;
    }
    if (event.value() instanceof List<?> pair && pair.size() == 2) {
      String key = PlainValues.text(pair.get(0));
      return event
          .copy(event.process(), event.type())
          .value(pair.get(1))
          .key(event.key() == null ? key : event.key() + "/" + key)
          .build();
    }
    if (event.type() == EventType.INVOKE || event.type() == EventType.OK) {
      throw new InputException("with independent keys, a value must be [key value]");
    }
    // Logs put the error here, and the call has the key.
    return event;
  }
}
