package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.readings.MisplacedFields.Moved;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JepsenClients;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds fencing tokens and stamps that a recorder seems to have written under another name. */
final class MisplacedNumbers {
  private static final Pattern TOKEN_FIELD =
      Pattern.compile("(?i).*(fenc|sequencer|token of)[^.]*");
  // These may also be a random id, what several grants share, or a code for success.
  private static final Pattern COUNTER_FIELD =
      Pattern.compile(
          "(?i)value|.*token|(.*[._-])?(epoch|term|generation|rev(ision)?|version|c?zxid)");
  private static final Pattern STAMP_FIELD =
      Pattern.compile("(?i)vc|lc|hlc|(vector|lamport|logical|hybrid).*|v?[_-]?clock");
  private static final Pattern INTEGER = Pattern.compile("\\d{1,18}");

  private MisplacedNumbers() {}

  /** The history with tokens from each field in which grants have a number that may be one. */
  static List<Moved> tokens(Analysis analysis) {
    History history = analysis.history();
    List<Hold> holds = analysis.locks().stream().flatMap(lock -> lock.holds().stream()).toList();
    Map<String, Map<Integer, Long>> byField = new LinkedHashMap<>();
    for (Hold hold : holds) {
      candidates(history, hold)
          .forEach(
              (field, value) -> {
                if (INTEGER.matcher(value.toString()).matches()
                    && (TOKEN_FIELD.matcher(field).matches()
                        || COUNTER_FIELD.matcher(field).matches())) {
                  byField
                      .computeIfAbsent(field, name -> new LinkedHashMap<>())
                      .put(hold.grant(), Long.valueOf(value.toString()));
                }
              });
    }
    byField
        .entrySet()
        .removeIf(
            field ->
                !TOKEN_FIELD.matcher(field.getKey()).matches()
                    && !mostlyRise(List.copyOf(field.getValue().values()), field.getKey()));
    return byField.entrySet().stream()
        .map(field -> new Moved(field.getKey(), withTokens(history, field.getValue())))
        .toList();
  }

  /** Whether few steps fall. Only what is called a token may also stand still. */
  private static boolean mostlyRise(List<Long> numbers, String field) {
    long falls =
        IntStream.range(1, numbers.size())
            .filter(i -> numbers.get(i) <= numbers.get(i - 1))
            .count();
    return falls <= Math.max(1, numbers.size() / 4)
        && (field.toLowerCase(Locale.ROOT).endsWith("token")
            || Set.copyOf(numbers).size() == numbers.size());
  }

  private static Map<String, Object> candidates(History history, Hold hold) {
    int call = hold.request().invoke();
    Map<String, Object> fields = new LinkedHashMap<>(PlainValues.leaves(history.extra(call)));
    fields.putAll(PlainValues.leaves(history.extra(hold.grant())));
    if (history.token(call) != History.ABSENT) {
      fields.put("token of the invoke", history.token(call));
    }
    Object answer = history.value(hold.grant());
    // Where Hazelcast's test names the client, the fences are read already.
    if (JepsenClients.client(history, hold.grant()) != null) {
      fields.keySet().removeIf(field -> field.startsWith("debug."));
      if (answer instanceof Map<?, ?> details && details.get("fence") instanceof String fence) {
        fields.put("value.fence", fence);
      }
    } else if (answer instanceof Map
        || (answer != null
            && history.value(call) == null
            && !answer.toString().equals(history.processName(call)))) {
      fields.putAll(PlainValues.leaves(Map.of("value", answer)));
    }
    return fields;
  }

  private static History withTokens(History history, Map<Integer, Long> tokens) {
    return history.rewritten(
        id -> {
          Event event = history.event(id);
          return event.copy(event.process(), event.type()).token(tokens.get(id)).build();
        });
  }

  /** The history with a stamp on each event that has none, but a field that is named like one. */
  static Optional<Moved> stamps(History history) {
    Optional<String> first =
        IntStream.range(0, history.size())
            .filter(event -> !history.isStamped(event) && !history.extra(event).isEmpty())
            .mapToObj(event -> stampField(history.extra(event)))
            .flatMap(Optional::stream)
            .findFirst();
    try {
      return first.map(
          field -> new Moved(field, history.rewritten(id -> withStamp(history.event(id)))));
    } catch (InputException e) {
      // Stamps of several kinds are not those of one clock.
      return Optional.empty();
    }
  }

  private static Optional<String> stampField(Map<String, @Nullable Object> fields) {
    return fields.keySet().stream()
        .filter(name -> STAMP_FIELD.matcher(name).matches() && stamp(fields.get(name)) != null)
        .findFirst();
  }

  private static Event withStamp(Event event) {
    return stampField(event.extra())
        .filter(field -> event.clock() == null)
        .map(field -> stamp(event.extra().get(field)))
        .map(stamp -> event.copy(event.process(), event.type()).clock(stamp).build())
        .orElse(event);
  }

  private static @Nullable Stamp stamp(@Nullable Object value) {
    if (value instanceof List<?> parts && !parts.isEmpty() && areCounts(parts)) {
      return new Stamp.Hybrid(parts.stream().mapToLong(Long.class::cast).toArray());
    }
    if (value instanceof Map<?, ?> entries && areCounts(entries.values())) {
      Map<String, Long> counts = new HashMap<>();
      entries.forEach((process, count) -> counts.put(String.valueOf(process), (Long) count));
      return Stamp.Vector.of(counts);
    }
    return value instanceof Long count ? new Stamp.Scalar(count) : null;
  }

  private static boolean areCounts(Collection<?> values) {
    return values.stream().allMatch(value -> value instanceof Long count && count >= 0);
  }
}
