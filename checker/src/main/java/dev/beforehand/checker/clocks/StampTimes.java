package dev.beforehand.checker.clocks;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Instants;
import dev.beforehand.histories.util.PlainValues;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the time that an event's stamp tells, and what the event's own clock showed. */
public final class StampTimes {
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern LEADING_INSTANT =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)");

  private StampTimes() {}

  /**
   * Nanoseconds since 1970: the field {@code stampTime}, or else the time in a UUID or at the start
   * of a string.
   */
  public static Optional<Long> told(History history, int event) {
    Object stamp =
        history.stamp(event) instanceof Stamp.Plain plain
            ? plain.value()
            : history.type(event) == EventType.OK ? PlainValues.plain(history.value(event)) : null;
    return field(history, event, StampFields.STAMP_TIME)
        .or(() -> uuid(stamp).flatMap(Instants::ofUuid).map(Instants::clampedNanos))
        .or(
            () ->
                Optional.ofNullable(stamp instanceof String text ? text : null)
                    .map(LEADING_INSTANT::matcher)
                    .filter(Matcher::lookingAt)
                    .map(start -> Instants.nanos(start.group())));
  }

  /** What the process's own clock showed, where the history says. */
  public static Optional<Long> physical(History history, int event) {
    return field(history, event, StampFields.PHYSICAL);
  }

  private static Optional<Long> field(History history, int event, String name) {
    Object value = history.extra(event).get(name);
    Object nanos = value instanceof String text ? Instants.nanos(text) : value;
    if (value != null && !(nanos instanceof Long)) {
      throw history.badInput(
          event, "\"" + name + "\" must be nanoseconds, or an instant with its offset");
    }
    return Optional.ofNullable((Long) nanos);
  }

  static Optional<UUID> uuid(@Nullable Object value) {
    return value instanceof String text && UUID_FORM.matcher(text).matches()
        ? Optional.of(UUID.fromString(text))
        : Optional.empty();
  }
}
