package dev.beforehand.reports.text;

import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.util.Durations;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes plain data for people: as the checker does, but an object reads "(token 2, length 400
 * ms)". A field such as {@code lengthNanos} is a duration, and one such as {@code untilNanos} or
 * {@code expiresAtNanos} is the reading of a clock.
 *
 * @param reading words the reading of a process's clock
 */
public record DataText(LongFunction<String> reading) {
  public static final DataText PLAIN = new DataText(Durations::format);

  private static final String NANOS = "Nanos";
  private static final Pattern READING =
      Pattern.compile("(at|until|since|now|deadline|expiry|expires|.*(At|Until|Since|Deadline))");
  private static final Set<String> REQUEST = Set.of("client", "number", "invocation");
  private static final int MAX_ITEMS = 120;

  public String of(@Nullable Object plain) {
    if (plain instanceof List<?> items) {
      return items.stream().map(this::of).collect(Collectors.joining(" ", "[", "]"));
    }
    if (!(plain instanceof Map<?, ?> fields)) {
      return Phrases.value(plain);
    }
    if (isRequest(fields) && fields.get("invocation") instanceof Map<?, ?> call) {
      return "(%s%s%s by client %s%s)"
          .formatted(
              call.get("name"),
              call.get("argument") == null ? "" : " " + of(call.get("argument")),
              call.get("key") == null ? "" : " on " + of(call.get("key")),
              fields.get("client"),
              of(fields.get("number")).equals("0") ? "" : ", number " + fields.get("number"));
    }
    // An object that only wraps another reads as that one.
    if (fields.size() == 1 && fields.values().iterator().next() instanceof Map<?, ?> wrapped) {
      return of(wrapped);
    }
    return fields.entrySet().stream()
        .limit(MAX_ITEMS)
        .map(field -> field(String.valueOf(field.getKey()), field.getValue()))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** Whether these are the fields of a client's call, which services pass on and keep whole. */
  public static boolean isRequest(Map<?, ?> fields) {
    return fields.keySet().equals(REQUEST);
  }

  public String field(String name, @Nullable Object value) {
    return (isTime(name, value) ? stem(name) : name) + " " + value(name, value);
  }

  /** The value of a field of this name. */
  public String value(String name, @Nullable Object value) {
    if (value instanceof Long number && (number == Long.MIN_VALUE || number == Long.MAX_VALUE)) {
      return number < 0 ? "MIN" : "MAX";
    }
    if (value instanceof Long nanos && isTime(name, nanos)) {
      return READING.matcher(stem(name)).matches() ? reading.apply(nanos) : Durations.format(nanos);
    }
    return of(value);
  }

  public static boolean isTime(String name, @Nullable Object value) {
    return name.endsWith(NANOS) && value instanceof Long;
  }

  private static String stem(String name) {
    return name.substring(0, name.length() - NANOS.length());
  }
}
