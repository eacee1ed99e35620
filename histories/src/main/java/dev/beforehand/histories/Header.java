package dev.beforehand.histories;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first record of a history: how it is to be judged, and a description of the run.
 *
 * @param properties the properties to judge; if empty, all that apply to the history
 * @param timed whether exclusion rests on time, as with leases, and not on messages
 * @param about the other fields, such as the protocol and the seed, for display
 */
public record Header(List<String> properties, boolean timed, Map<String, @Nullable Object> about) {
  /** The version of the history format that this release writes. */
  public static final int VERSION = 1;

  /** The entry that names the cut, in the history of one case of a real lock's exploration. */
  public static final String CUT = "cut";

  /** Stands for a file without a header. */
  public static final Header NONE = new Header(List.of(), false, Map.of());

  public Header {
    properties = List.copyOf(properties);
    about = Collections.unmodifiableMap(new LinkedHashMap<>(about));
  }

  /** A copy with one more field for display. */
  public Header with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(about);
    fields.put(name, value);
    return new Header(properties, timed, fields);
  }

  /** The permits that the header gives its locks. */
  public Permits permits() {
    Permits all = Permits.NONE;
    for (Map.Entry<String, @Nullable Object> field : about.entrySet()) {
      if (field.getKey().equalsIgnoreCase(Permits.FIELD)) {
        all = Permits.read(field.getValue()).map(all::merge).orElse(all);
      }
    }
    return all;
  }

  /** A copy that gives its locks these permits. */
  public Header withPermits(Permits permits) {
    return permits.isEmpty() ? this : with(Permits.FIELD, permits.field());
  }

  /** Combines this header with that of another log of the same run. */
  Header merge(Header other) {
    Set<String> all = new LinkedHashSet<>(properties);
    all.addAll(other.properties);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(about);
    other.about.forEach(fields::putIfAbsent);
    return new Header(List.copyOf(all), timed || other.timed, fields)
        .withPermits(permits().merge(other.permits()));
  }
}
