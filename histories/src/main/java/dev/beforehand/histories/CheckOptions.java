package dev.beforehand.histories;

import dev.beforehand.histories.util.PlainValues;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How a history is to be judged, where that is not left to the checker: the options of the command
 * {@code check}. A saved history has them in its header. Immutable.
 */
public final class CheckOptions {
  /** Leaves everything to the checker. */
  public static final CheckOptions NONE = new CheckOptions(Map.of());

  private static final String PROPERTIES = "properties";
  private static final String MODEL = "model";
  private static final String INITIAL = "initial";
  private static final String ORDER = "order";
  private static final String EXCLUSION = "exclusion";
  private static final String TIME_LIMIT = "time-limit";
  private static final String MEMORY_LIMIT = "memory-limit";

  private final Map<String, @Nullable Object> fields;

  private CheckOptions(Map<String, @Nullable Object> fields) {
    this.fields = Collections.unmodifiableMap(fields);
  }

  /**
   * The options that {@link #fields} gave.
   *
   * @throws InputException if one is unknown or has a value that it cannot have
   */
  public static CheckOptions of(Map<?, ?> fields) {
    CheckOptions options = NONE;
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      String name = String.valueOf(field.getKey()).toLowerCase(Locale.ROOT);
      Object value = field.getValue();
      boolean fits =
          switch (name) {
            case PROPERTIES -> value instanceof List;
            case MODEL -> value instanceof String;
            case INITIAL -> true;
            case ORDER ->
                Arrays.stream(RealTimeOrder.Source.values())
                    .anyMatch(source -> source.option().equals(value));
            case EXCLUSION -> "timed".equals(value) || "causal".equals(value);
            case Permits.FIELD -> Permits.read(value).isPresent();
            case TIME_LIMIT, MEMORY_LIMIT -> value instanceof Long limit && limit >= 0;
            default -> false;
          };
      if (!fits) {
        throw new InputException(
            "\"check\" cannot have \"" + name + "\":" + PlainValues.json(value));
      }
      options = options.with(name, value);
    }
    return options;
  }

  /** The options as plain data, for a header. */
  public Map<String, @Nullable Object> fields() {
    return fields;
  }

  /** These options, with any that the others give in their place. */
  public CheckOptions overriddenBy(CheckOptions others) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>(fields);
    all.putAll(others.fields);
    return new CheckOptions(all);
  }

  /** The properties to judge, whatever else the history holds. Empty if none are named. */
  public List<String> properties() {
    return fields.get(PROPERTIES) instanceof List<?> names
        ? names.stream().map(String::valueOf).toList()
        : List.of();
  }

  public CheckOptions withProperties(List<String> names) {
    return with(PROPERTIES, List.copyOf(names));
  }

  /** The name of the model for linearizability. */
  public @Nullable String model() {
    return (String) fields.get(MODEL);
  }

  public CheckOptions withModel(String name) {
    return with(MODEL, name);
  }

  /** Whether the initial value is given, which may be as null. */
  public boolean hasInitial() {
    return fields.containsKey(INITIAL);
  }

  /** What each register or key holds at first. */
  public @Nullable Object initial() {
    return fields.get(INITIAL);
  }

  public CheckOptions withInitial(@Nullable Object value) {
    return with(INITIAL, value);
  }

  /** What gives the real-time order. */
  public RealTimeOrder.@Nullable Source order() {
    return fields.get(ORDER) instanceof String name ? RealTimeOrder.Source.named(name) : null;
  }

  public CheckOptions withOrder(RealTimeOrder.Source source) {
    return with(ORDER, source.option());
  }

  /** Whether holds are compared in real time, and not by happened-before. */
  public @Nullable Boolean timed() {
    return fields.containsKey(EXCLUSION)
        ? Boolean.valueOf("timed".equals(fields.get(EXCLUSION)))
        : null;
  }

  public CheckOptions withTimed(boolean timed) {
    return with(EXCLUSION, timed ? "timed" : "causal");
  }

  /** The permits of the locks, in place of those in the header. */
  public @Nullable Permits permits() {
    return Permits.read(fields.get(Permits.FIELD)).orElse(null);
  }

  public CheckOptions withPermits(Permits permits) {
    return with(Permits.FIELD, permits.field());
  }

  /** How long the search for a linearization may take. */
  public @Nullable Duration timeLimit() {
    return fields.get(TIME_LIMIT) instanceof Long nanos ? Duration.ofNanos(nanos) : null;
  }

  public CheckOptions withTimeLimit(Duration limit) {
    return with(TIME_LIMIT, TimeUnit.NANOSECONDS.convert(limit));
  }

  /** How many bytes that search may use. */
  public @Nullable Long memoryLimit() {
    return (Long) fields.get(MEMORY_LIMIT);
  }

  public CheckOptions withMemoryLimit(long bytes) {
    return with(MEMORY_LIMIT, bytes);
  }

  private CheckOptions with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>(fields);
    all.put(name, value);
    return new CheckOptions(all);
  }
}
