package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beforehand.histories.JsonValues.Mismatch;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the executions of a ShiViz or GoVector log, and the events in each. */
final class ShiVizReader {
  static final String GOVECTOR = "(?<host>\\S*) (?<clock>{.*})\\n(?<event>.*)";

  // Blanks after a clock would keep the usual patterns from matching its line.
  private static final Pattern LINE_END = Pattern.compile("(?<=})[ \t]++(?:\r\n?|\n)|\r\n?");
  private static final List<String> GROUPS = List.of("host", "clock", "event");

  private final String file;
  private final String text;
  private final MeteredText metered;
  private final ScriptPattern pattern;
  private final @Nullable ScriptPattern delimiter;
  private int body;
  // A place in the text, which only moves on, and its line.
  private int place;
  private long line = 1;

  /** A pattern or delimiter that is given replaces the one that the log starts with. */
  ShiVizReader(InputStream in, String file, @Nullable String pattern, @Nullable String delimiter)
      throws IOException {
    this.file = file;
    String raw = new String(in.readAllBytes(), UTF_8).replace("\uFEFF", "");
    // A log may end right after a clock, and that event counts too.
    text = LINE_END.matcher(raw.endsWith("\n") ? raw : raw + "\n").replaceAll("\n");
    metered = new MeteredText(text);
    body = text.length() - text.stripLeading().length();
    String first = lineAt(body);
    boolean hasOwn = first.contains("(?<host>");
    this.pattern =
        new ScriptPattern("the pattern", pattern != null ? pattern : hasOwn ? first : GOVECTOR);
    if (!this.pattern.names().containsAll(GROUPS)) {
      throw new InputException("the pattern needs the groups (?<host>), (?<clock>) and (?<event>)");
    }
    body = hasOwn ? after(body) : 0;
    String own = hasOwn && isDelimiter(lineAt(body)) ? lineAt(body) : null;
    body = own == null ? body : after(body);
    String chosen = delimiter != null ? delimiter : own;
    this.delimiter = chosen == null ? null : new ScriptPattern("the delimiter", chosen);
  }

  /** The line after a log's own pattern is its delimiter, unless the events begin right there. */
  private boolean isDelimiter(String second) {
    String start = text.substring(body, after(after(body)));
    Matcher event = pattern.pattern.matcher(new MeteredText(start));
    return !second.isEmpty() && !(event.find() && event.start() < second.length());
  }

  private String lineAt(int from) {
    return text.substring(from, after(from)).strip();
  }

  private int after(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end + 1;
  }

  /** Adds the events to the executions of their names. A log with no delimiter has the name "". */
  void addTo(Map<String, ClockedEvents> executions) {
    try {
      Set<String> named = new HashSet<>();
      String name = "";
      int from = body;
      Matcher next = delimiter == null ? null : delimiter.pattern.matcher(metered);
      while (true) {
        boolean more = next != null && next.find(from) && next.end() > from;
        List<ClockedEvents.Entry> found =
            entries(from, more ? requireNonNull(next).start() : text.length());
        // What stands before the first delimiter, or after a closing one, need be no execution.
        if (!found.isEmpty() || (from > body && !lineAt(after(from)).isEmpty())) {
          String unique = named.add(name) ? name : name + " #" + (named.size() + 1);
          named.add(unique);
          executions.computeIfAbsent(unique, key -> new ClockedEvents(file, key)).addAll(found);
        }
        if (!more) {
          break;
        }
        String trace = requireNonNull(delimiter).group(requireNonNull(next), "trace");
        name = trace != null ? trace : "execution " + (named.size() + 1);
        from = next.end();
      }
      if (named.isEmpty()) {
        throw ClockedEvents.noMatch(file);
      }
    } catch (Mismatch e) {
      throw new InputException(file, line, String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      throw new InputException(file, line, "a group in the pattern repeats too often after here");
    }
  }

  private List<ClockedEvents.Entry> entries(int from, int to) {
    List<ClockedEvents.Entry> entries = new ArrayList<>();
    Matcher match = pattern.pattern.matcher(metered).region(from, to);
    while (match.find()) {
      for (; place < pattern.start(match, "clock"); place++) {
        line += text.charAt(place) == '\n' ? 1 : 0;
      }
      String host = pattern.group(match, "host");
      String clock = pattern.group(match, "clock");
      if (host == null || host.isEmpty() || clock == null) {
        throw new Mismatch("the pattern matches here, but finds no host or no clock");
      }
      Event.Builder event = Event.of(host, EventType.LOCAL).clock(vector(clock));
      for (String name : pattern.names()) {
        String found = pattern.group(match, name);
        if (found != null && !found.isBlank() && name.equals("event")) {
          event.f(found.strip());
        } else if (found != null && !GROUPS.contains(name)) {
          event.extra(name, found);
        }
      }
      entries.add(new ClockedEvents.Entry(event.build(), file, line));
    }
    return entries;
  }

  private static Stamp vector(String clock) {
    // Where the clock stands in a string, its first quote is escaped like all the others.
    int quote = clock.indexOf('"');
    boolean escaped = quote > 0 && clock.charAt(quote - 1) == '\\';
    try (JsonParser parser =
        JsonReader.JSON.createParser(escaped ? clock.replace("\\\"", "\"") : clock)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        Stamp stamp = new JsonValues(parser).stamp();
        if (parser.nextToken() == null) {
          return stamp;
        }
      }
    } catch (IOException e) {
      throw notAClock();
    }
    throw notAClock();
  }

  private static Mismatch notAClock() {
    return new Mismatch("the clock is not a JSON object such as {\"a\":1, \"b\":2}");
  }
}
