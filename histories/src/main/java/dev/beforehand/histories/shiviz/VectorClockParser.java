package dev.beforehand.histories.shiviz;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.json.JsonValueReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the vector clocks of one log. Most differ from the one before only in their counts, and
 * then need no JSON parser and share its list of hosts. Not thread-safe.
 */
final class VectorClockParser {
  // An entry whose name has no escapes, so that it is the text between the quotes.
  private static final Pattern ENTRY = Pattern.compile("\"([^\"\\\\]*+)\"\\s*+:\\s*+(\\d++)");
  private static final int MAX_DIGITS = 18;

  /** A clock's text around its counts, and for each count the place of its host in the list. */
  private record Layout(List<String> texts, List<Integer> places, List<String> hosts) {}

  private final Map<String, String> names = new HashMap<>();
  private final Map<List<String>, List<String>> hostLists = new HashMap<>();
  private @Nullable Layout layout;
  private List<String> lastHosts = List.of();
  private List<String> learntHosts = List.of();

  /** One instance for all equal names. */
  String shared(String host) {
    return names.computeIfAbsent(host, first -> first);
  }

  /**
   * The vector that a JSON object gives.
   *
   * @throws InputException if it gives none
   */
  Stamp.Vector parse(String clock) {
    Stamp.Vector vector = layout == null ? null : inLayout(clock, layout);
    if (vector != null) {
      return vector;
    }
    vector = asJson(clock);
    List<String> hosts =
        hostLists.computeIfAbsent(
            vector.processes(), first -> List.copyOf(first.stream().map(this::shared).toList()));
    // A layout is worth learning once the hosts stay the same.
    if (hosts.equals(lastHosts) && !hosts.equals(learntHosts)) {
      layout = layoutOf(clock, hosts);
      learntHosts = hosts;
    }
    lastHosts = hosts;
    return new Stamp.Vector(hosts, vector.counts());
  }

  private static Stamp.Vector asJson(String clock) {
    // Where the clock stands in a string, its first quote is escaped like all the others.
    int quote = clock.indexOf('"');
    boolean escaped = quote > 0 && clock.charAt(quote - 1) == '\\';
    if (JsonValueReader.parseStamp(escaped ? clock.replace("\\\"", "\"") : clock).orElse(null)
        instanceof Stamp.Vector vector) {
      return vector;
    }
    throw new InputException("the clock is not a JSON object such as {\"a\":1, \"b\":2}");
  }

  /** The layout of a valid clock, unless it has escapes, zeros or numbers that are not plain. */
  private static @Nullable Layout layoutOf(String clock, List<String> hosts) {
    List<String> texts = new ArrayList<>();
    List<Integer> places = new ArrayList<>();
    int from = 0;
    for (Matcher entry = ENTRY.matcher(clock); entry.find(); from = entry.end()) {
      texts.add(clock.substring(from, entry.start(2)));
      places.add(Collections.binarySearch(hosts, entry.group(1)));
    }
    texts.add(clock.substring(from));
    boolean plain =
        clock.indexOf('\\') < 0
            && places.size() == hosts.size()
            && places.stream().filter(place -> place >= 0).distinct().count() == hosts.size()
            && texts.stream().skip(1).allMatch(text -> text.matches("(?s)\\s*+[,}].*"));
    return plain ? new Layout(texts, places, hosts) : null;
  }

  private static Stamp.@Nullable Vector inLayout(String clock, Layout layout) {
    long[] counts = new long[layout.hosts.size()];
    int at = 0;
    for (int entry = 0; entry < counts.length; entry++) {
      String before = layout.texts.get(entry);
      if (!clock.startsWith(before, at)) {
        return null;
      }
      at += before.length();
      int start = at;
      long count = 0;
      for (; at < clock.length() && clock.charAt(at) >= '0' && clock.charAt(at) <= '9'; at++) {
        count = 10 * count + (clock.charAt(at) - '0');
      }
      if (at == start || at - start > MAX_DIGITS || clock.charAt(start) == '0') {
        return null;
      }
      counts[layout.places.get(entry)] = count;
    }
    String end = layout.texts.get(counts.length);
    return clock.length() == at + end.length() && clock.endsWith(end)
        ? new Stamp.Vector(layout.hosts, counts)
        : null;
  }
}
