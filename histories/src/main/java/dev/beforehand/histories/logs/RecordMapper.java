package dev.beforehand.histories.logs;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes events of a log's records, by one mapping. Not thread-safe. */
public final class RecordMapper {
  private static final int MAX_EXAMPLES = 8;

  /** The fields that can be mapped. */
  private enum Field {
    PROCESS,
    EVENT,
    TYPE,
    F,
    KEY,
    VALUE,
    MODE,
    TIME,
    INDEX,
    TOKEN,
    LEASE,
    CLOCK,
    MESSAGE,
    TO;

    final String label = name().toLowerCase(Locale.ROOT);
  }

  private static final Field[] FIELDS = Field.values();

  final FieldMapping mapping;
  private final Function<Object, Stamp> stamps;
  private final EventRules rules;
  private final LogNumbers numbers;
  private final List<String> paths = new ArrayList<>();
  private final LogRecord.FieldPath root;
  // For each field, the places of its paths.
  private final int[][] places = new int[FIELDS.length][];
  private final boolean[] found;

  // The current record: its value at each path, and for each field what a placeholder gave.
  private @Nullable Object[] values;
  private final @Nullable Object[] captured = new Object[FIELDS.length];
  private final BiConsumer<String, String> capture = this::capture;

  private final Set<String> grantedKeys = new HashSet<>();
  // For each process, the last key of several words that it was granted since it released one.
  private final Map<String, String> lastKeyOfWords = new HashMap<>();

  private long events;
  private boolean granted;
  private boolean released;
  // Some texts that were passed over, since the first grant if there was one.
  private final Set<String> otherTexts = new LinkedHashSet<>();

  @SuppressWarnings("EnumOrdinal") // The ordinals never leave this class.
  RecordMapper(FieldMapping mapping, Function<Object, Stamp> stamps) {
    this.mapping = mapping;
    this.stamps = stamps;
    rules = new EventRules(mapping.events());
    numbers = new LogNumbers(mapping.timeUnit());
    for (Field field : FIELDS) {
      boolean taken =
          (field == Field.EVENT && mapping.events().isEmpty())
              || mapping.fields().values().stream()
                  .flatMap(List::stream)
                  .anyMatch(field.label::equalsIgnoreCase);
      // A line keeps its own type, f and mode, which the meaning of its text may leave out.
      boolean own = !taken || List.of(Field.TYPE, Field.F, Field.MODE).contains(field);
      places[field.ordinal()] =
          mapping
              .fields()
              .getOrDefault(field.label, own ? List.of(field.label) : List.of())
              .stream()
              .mapToInt(this::place)
              .toArray();
    }
    root = new LogRecord.FieldPath(paths, "", -1);
    values = new Object[paths.size()];
    found = new boolean[paths.size()];
  }

  private int place(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    if (!paths.contains(name)) {
      paths.add(name);
    }
    return paths.indexOf(name);
  }

  /** How this mapping reads times. */
  public LogNumbers numbers() {
    return numbers;
  }

  /** Whether the mapping picks its events from among other lines. */
  public boolean selectsLines() {
    return !mapping.events().isEmpty() || mapping.fields().containsKey(Field.EVENT.label);
  }

  /** An empty record. This and {@link #root} may be used on another thread than the rest. */
  public LogRecord newRecord() {
    return new LogRecord(found.length);
  }

  /** The path of a whole record. */
  public LogRecord.FieldPath root() {
    return root;
  }

  /** The event that a record is, or null for one of the log's other lines. */
  public @Nullable Event event(LogRecord record) {
    values = record.values;
    Arrays.fill(captured, null);
    String text = text(Field.EVENT);
    EventRules.Meaning meaning = text == null ? null : rules.match(text, capture);
    if (meaning == null && selectsLines() && !isEventAsItIs()) {
      if (text != null && otherTexts.size() < MAX_EXAMPLES) {
        otherTexts.add("\"" + TextFormat.clip(text, 60) + "\"");
      }
      return null;
    }
    for (int place = 0; place < found.length; place++) {
      found[place] |= values[place] != null;
    }
    EventType type = meaning != null && meaning.type() != null ? meaning.type() : ownType();
    String f = meaning != null && meaning.f() != null ? meaning.f() : text(Field.F);
    count(type, f);
    String process = process();
    String key = text(Field.KEY);
    if (key != null) {
      requireSameKey(process, type, f, key);
    }
    Object mode =
        meaning != null && meaning.mode() != null ? meaning.mode().toString() : get(Field.MODE);
    if (mode != null) {
      record.keep(Field.MODE.label, mode);
    }
    boolean isMessage = type == EventType.SEND || type == EventType.RECEIVE;
    if (!isMessage) {
      keep(Field.MESSAGE, record);
    }
    if (type != EventType.SEND) {
      keep(Field.TO, record);
    }
    Object time = get(Field.TIME);
    Object lease = get(Field.LEASE);
    Object clock = get(Field.CLOCK);
    return new Event(
        process,
        type,
        f,
        isMessage ? text(Field.MESSAGE) : null,
        type == EventType.SEND ? addressees() : List.of(),
        get(Field.VALUE),
        key,
        clock == null ? null : stamps.apply(clock),
        time == null ? null : numbers.time(Field.TIME.label, time),
        whole(Field.INDEX, record),
        whole(Field.TOKEN, record),
        lease == null ? null : numbers.length(Field.LEASE.label, lease),
        record.others);
  }

  /** Whether a record has neither the process nor the text of an event, as a fault has not. */
  public boolean isNoEvent(LogRecord record) {
    values = record.values;
    Arrays.fill(captured, null);
    return get(Field.PROCESS) == null && get(Field.EVENT) == null;
  }

  /** All the fields of a record, with one that the mapping reads as the time under that name. */
  public Map<String, @Nullable Object> fields(LogRecord record) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(record.others);
    List<String> times = mapping.fields().getOrDefault(Field.TIME.label, List.of());
    for (int place = 0; place < found.length; place++) {
      String path = paths.get(place);
      if (record.values[place] != null) {
        fields.put(
            times.stream().anyMatch(path::equalsIgnoreCase) ? Field.TIME.label : path,
            record.values[place]);
      }
    }
    return fields;
  }

  private boolean isEventAsItIs() {
    String type = text(Field.TYPE);
    return get(Field.PROCESS) != null
        && type != null
        && EventType.named(type)
            .filter(known -> !known.isOperation() || get(Field.F) != null)
            .isPresent();
  }

  private void count(EventType type, @Nullable String f) {
    events++;
    released = released || Event.RELEASE.equalsIgnoreCase(f);
    if (!granted && type == EventType.OK && Event.ACQUIRE.equalsIgnoreCase(f)) {
      granted = true;
      otherTexts.clear();
    }
  }

  /** Fails if a grant's key took in more of its line than the lock's name, as its release shows. */
  private void requireSameKey(String process, EventType type, @Nullable String f, String key) {
    if (type == EventType.OK && Event.ACQUIRE.equalsIgnoreCase(f)) {
      grantedKeys.add(key);
      if (key.contains(" ")) {
        lastKeyOfWords.put(process, key);
      }
    } else if (Event.RELEASE.equalsIgnoreCase(f)) {
      String last = lastKeyOfWords.remove(process);
      if (last != null && !grantedKeys.contains(key) && last.contains(key) && !key.isEmpty()) {
        throw new InputException(
            "this releases \"%s\", but the grant was of \"%s\"; make the key the lock's name alone, as with --event 'Locked {key} after {}=ok:acquire'"
                .formatted(TextFormat.clip(key, 60), TextFormat.clip(last, 60)));
      }
    }
  }

  private String process() {
    Object process = get(Field.PROCESS);
    if (process == null || process instanceof Map) {
      throw new InputException(
          "this event has no process in \"%s\"; name its fields, as with --field process=host,thread"
              .formatted(pathsOf(Field.PROCESS)));
    }
    return PlainValues.text(process);
  }

  private EventType ownType() {
    String type = text(Field.TYPE);
    if (type == null) {
      throw new InputException(
          "this event has no type in \"%s\"; give --field type=FIELD, or --field event=FIELD with --event TEXT=ok:acquire and the like"
              .formatted(pathsOf(Field.TYPE)));
    }
    return EventType.of(type);
  }

  private List<String> addressees() {
    Object to = get(Field.TO);
    return to instanceof List<?> names
        ? names.stream().map(PlainValues::text).toList()
        : to == null ? List.of() : List.of(PlainValues.text(to));
  }

  /** The field as a whole number. If it is something else, it is only kept for display. */
  private @Nullable Long whole(Field field, LogRecord record) {
    Long number = LogNumbers.whole(get(field));
    if (number == null) {
      keep(field, record);
    }
    return number;
  }

  private void keep(Field field, LogRecord record) {
    Object value = get(field);
    if (value != null) {
      record.keep(field.label, value);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The ordinals never leave this class.
  private void capture(String field, String text) {
    Field named = Field.valueOf(field.toUpperCase(Locale.ROOT));
    captured[named.ordinal()] = named == Field.VALUE ? TextLogReader.value(text) : text;
  }

  private @Nullable String text(Field field) {
    Object value = get(field);
    return value == null ? null : PlainValues.text(value);
  }

  /** The field's value in the current record. Those of several paths are joined as text. */
  @SuppressWarnings("EnumOrdinal") // The ordinals never leave this class.
  private @Nullable Object get(Field field) {
    if (captured[field.ordinal()] != null) {
      return captured[field.ordinal()];
    }
    Object joined = null;
    for (int place : places[field.ordinal()]) {
      Object part = values[place];
      if (part != null) {
        // A date and a time of day are one time.
        String between = field == Field.TIME ? " " : "/";
        joined =
            joined == null ? part : PlainValues.text(joined) + between + PlainValues.text(part);
      }
    }
    return joined;
  }

  private String pathsOf(Field field) {
    return String.join(",", mapping.fields().getOrDefault(field.label, List.of(field.label)));
  }

  /**
   * Fails if a part of the mapping found nothing, as a verdict would then rest on a misspelling.
   */
  void requireFit(String files) {
    String others = String.join(", ", otherTexts);
    if (events == 0 && selectsLines()) {
      throw new InputException(
          files
              + ": no line is an event; "
              + (others.isEmpty()
                  ? "none has the field \"%s\", so give --field event=FIELD"
                      .formatted(pathsOf(Field.EVENT))
                  : "give --event TEXT=ok:acquire and the like, for texts such as " + others));
    }
    mapping
        .fields()
        .forEach(
            (field, given) -> {
              for (String path : given) {
                if (events > 0 && !found[place(path)] && !path.equalsIgnoreCase(field)) {
                  throw new InputException(
                      "%s: no event has the field \"%s\", which --field %s names"
                          .formatted(files, path, field));
                }
              }
            });
    if (granted && !released && !others.isEmpty()) {
      throw new InputException(
          "%s: no line is a release; give --event TEXT=invoke:release, for a text such as %s"
              .formatted(files, others));
    }
  }
}
