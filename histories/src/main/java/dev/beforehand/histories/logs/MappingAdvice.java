package dev.beforehand.histories.logs;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.LogConventions;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.histories.util.TimeParser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shows the mapping that a refused log needs. It fills in what conventions define, and leaves the
 * rest to the user as FIELD and TEXT.
 */
public final class MappingAdvice {
  private static final int MAX_SHOWN = 12;

  // For each path, some of its values.
  private final Map<String, Set<Object>> fields = new LinkedHashMap<>();
  private final List<String> options = new ArrayList<>();

  private MappingAdvice(List<? extends Map<?, ?>> records) {
    for (Map<?, ?> record : records) {
      PlainValues.leaves(record)
          .forEach(
              (path, value) ->
                  fields.computeIfAbsent(path, any -> new LinkedHashSet<>()).add(value));
    }
  }

  /** A clause for a log that starts with these records, unless all are in the history format. */
  public static Optional<String> of(List<? extends Map<?, ?>> records) {
    return records.stream().allMatch(MappingAdvice::isOwn)
        ? Optional.empty()
        : Optional.of(new MappingAdvice(records).clause());
  }

  private static boolean isOwn(Map<?, ?> record) {
    Map<String, Object> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fields.putAll(PlainValues.leaves(record));
    return fields.containsKey("process")
        ? EventType.named(String.valueOf(fields.get("type"))).isPresent()
        : Stream.of("beforehand", "fault", "link", "end").anyMatch(fields::containsKey);
  }

  private String clause() {
    List<String> owner = new ArrayList<>(named("process").stream().toList());
    owner.addAll(paths(path -> LogConventions.PLACE.has(path)));
    owner.addAll(paths(path -> LogConventions.THREAD.has(path)));
    field("process", owner.isEmpty() ? "FIELD" : String.join(",", owner));
    TimeParser timeParser = new TimeParser();
    paths(
            path ->
                LogConventions.TIME.has(path)
                    || values(path).stream()
                        .allMatch(
                            value ->
                                value instanceof String text && timeParser.nanos(text) != null))
        .stream()
        .findFirst()
        .ifPresent(path -> field("time", path));
    field("key", named("key").orElse("FIELD"));
    String texts = "";
    if (named("type").isPresent() && named("f").isPresent()) {
      List.of("type", "f").forEach(name -> field(name, named(name).orElseThrow()));
    } else {
      Optional<String> event = named("event").or(() -> named("message")).or(() -> named("msg"));
      field("event", event.orElse("FIELD"));
      options.add("--event TEXT=ok:acquire --event TEXT=invoke:release");
      texts = event.map(path -> ", and \"" + path + "\" is " + some(values(path))).orElse("");
    }
    return "to read the log as it is, say what its fields mean: %s (its fields are %s%s)"
        .formatted(String.join(" ", options), some(fields.keySet()), texts);
  }

  private void field(String name, String paths) {
    if (!name.equals(paths)) {
      options.add(FieldMapping.option(name, paths));
    }
  }

  private Set<Object> values(String path) {
    return fields.getOrDefault(path, Set.of());
  }

  /** The first path that ends in this name. */
  private Optional<String> named(String name) {
    return paths(path -> path.substring(path.lastIndexOf('.') + 1).equalsIgnoreCase(name)).stream()
        .findFirst();
  }

  private List<String> paths(Predicate<String> wanted) {
    return fields.keySet().stream().filter(wanted).toList();
  }

  private static String some(Collection<?> items) {
    return items.stream()
            .limit(MAX_SHOWN)
            .map(item -> TextFormat.clip(PlainValues.json(item), 50))
            .collect(Collectors.joining(", "))
        + (items.size() > MAX_SHOWN ? " and more" : "");
  }
}
