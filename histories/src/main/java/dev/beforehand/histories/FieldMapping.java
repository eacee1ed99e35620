package dev.beforehand.histories;

import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the fields and lines of a log mean: the options {@code --field}, {@code --event} and {@code
 * --time-unit} of the command {@code check}. Immutable.
 *
 * @param fields for fields of the history format, and for "event", the paths in the log that give
 *     them. Any other is read under its own name
 * @param events for texts of the field "event", what they mean, such as {@code ok:acquire}
 * @param timeUnit the unit of times and leases that are numbers, or null for whole nanoseconds
 */
public record FieldMapping(
    Map<String, List<String>> fields, Map<String, String> events, @Nullable TimeUnit timeUnit) {

  /** The fields that can be mapped. */
  public static final List<String> FIELDS =
      List.of(
          "process", "event", "type", "f", "key", "value", "mode", "time", "index", "token",
          "lease", "clock", "message", "to");

  /** Reads each field under its own name. */
  public static final FieldMapping NONE = new FieldMapping(Map.of(), Map.of(), null);

  private static final Map<String, TimeUnit> UNITS =
      Map.of(
          "s", TimeUnit.SECONDS,
          "ms", TimeUnit.MILLISECONDS,
          "us", TimeUnit.MICROSECONDS,
          "ns", TimeUnit.NANOSECONDS);

  public FieldMapping {
    for (String name : fields.keySet()) {
      if (!FIELDS.contains(name)) {
        throw InputException.unknown("field", name, FIELDS);
      }
    }
    if (timeUnit != null && !UNITS.containsValue(timeUnit)) {
      throw unknownUnit(timeUnit.toString());
    }
    fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    events = Collections.unmodifiableMap(new LinkedHashMap<>(events));
  }

  /**
   * With this field read from a path such as {@code mdc.job}, flat or nested. The values of several
   * paths are joined by a slash, and with no path the field is not read.
   */
  public FieldMapping field(String name, String... paths) {
    List<String> given = Arrays.stream(paths).map(String::strip).filter(p -> !p.isEmpty()).toList();
    return overriddenBy(
        new FieldMapping(Map.of(name.strip().toLowerCase(Locale.ROOT), given), Map.of(), null));
  }

  /**
   * With an event for each line whose field {@code event} is this text.
   *
   * @param text the whole text, in which <code>{}</code> stands for anything, and <code>{key}
   *     </code> or the like for a field
   * @param meaning a type, an operation and a mode, such as {@code ok:acquire:shared}. A type or
   *     operation that is left out is the line's own
   */
  public FieldMapping event(String text, String meaning) {
    return overriddenBy(new FieldMapping(Map.of(), Map.of(text.strip(), meaning.strip()), null));
  }

  /** With this unit, from seconds to nanoseconds, for times and leases that are numbers. */
  public FieldMapping timeUnit(TimeUnit unit) {
    return new FieldMapping(fields, events, unit);
  }

  /** With the unit {@code s}, {@code ms}, {@code us} or {@code ns}. */
  public FieldMapping timeUnit(String name) {
    TimeUnit unit = UNITS.get(name.strip().toLowerCase(Locale.ROOT).replace('µ', 'u'));
    if (unit == null) {
      throw unknownUnit(name);
    }
    return timeUnit(unit);
  }

  private static InputException unknownUnit(String name) {
    return InputException.unknown("time unit", name, List.of("s", "ms", "us", "ns"));
  }

  /** This mapping, with whatever the other gives in its place. */
  public FieldMapping overriddenBy(FieldMapping other) {
    Map<String, List<String>> allFields = new LinkedHashMap<>(fields);
    allFields.putAll(other.fields);
    Map<String, String> allEvents = new LinkedHashMap<>(events);
    allEvents.putAll(other.events);
    return new FieldMapping(
        allFields, allEvents, other.timeUnit == null ? timeUnit : other.timeUnit);
  }

  /** Whether this says more of a log than where its order is, and in what unit. */
  public boolean explainsFields() {
    return !events.isEmpty() || !List.of("time", "index").containsAll(fields.keySet());
  }

  /**
   * The mapping that {@link #asHeaderField} gave.
   *
   * @throws InputException if the object is none
   */
  public static FieldMapping ofHeaderField(Map<?, ?> object) {
    FieldMapping mapping = NONE;
    for (Map.Entry<?, ?> part : object.entrySet()) {
      String name = String.valueOf(part.getKey()).toLowerCase(Locale.ROOT);
      if (name.equals("time-unit")) {
        mapping = mapping.timeUnit(String.valueOf(part.getValue()));
      } else if (part.getValue() instanceof Map<?, ?> entries
          && (name.equals("fields") || name.equals("events"))) {
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
          String key = String.valueOf(entry.getKey());
          String[] texts =
              entry.getValue() instanceof List<?> items
                  ? items.stream().map(String::valueOf).toArray(String[]::new)
                  : String.valueOf(entry.getValue()).split(",", -1);
          mapping =
              name.equals("fields")
                  ? mapping.field(key, texts)
                  : mapping.event(key, String.valueOf(entry.getValue()));
        }
      } else {
        throw new InputException(
            "\"mapping\" has the objects \"fields\" and \"events\", and \"time-unit\", not \"%s\":%s"
                .formatted(name, PlainValues.json(part.getValue())));
      }
    }
    return mapping;
  }

  /** The option that maps one of {@link #FIELDS}, as it is typed in a shell. */
  public static String option(String field, String paths) {
    String argument = field + "=" + paths;
    return "--field "
        + (argument.matches("[\\p{L}\\p{N}_@.,=:/-]+")
            ? argument
            : "'" + argument.replace("'", "'\\''") + "'");
  }

  /** As plain data, for a header. */
  public Map<String, Object> asHeaderField() {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("fields", fields);
    object.put("events", events);
    object.values().removeIf(Map.of()::equals);
    unitName().forEach(name -> object.put("time-unit", name));
    return object;
  }

  private List<String> unitName() {
    return UNITS.keySet().stream().filter(name -> UNITS.get(name) == timeUnit).toList();
  }

  /** The mapping in words, such as "key from mdc.job, Locked as ok:acquire". */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    fields.forEach(
        (name, paths) ->
            parts.add(paths.isEmpty() ? "no " + name : name + " from " + String.join("/", paths)));
    events.forEach((text, meaning) -> parts.add("\"" + text + "\" as " + meaning));
    unitName().forEach(name -> parts.add("times in " + name));
    return String.join(", ", parts);
  }
}
