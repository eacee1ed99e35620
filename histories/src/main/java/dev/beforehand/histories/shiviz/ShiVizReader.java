package dev.beforehand.histories.shiviz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.json.JsonValueReader;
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
public final class ShiVizReader {
  private static final String GOVECTOR = "(?<host>\\S*) (?<clock>{.*})\\n(?<event>.*)";

  // Blanks after a clock would keep the usual patterns from matching its line.
  private static final Pattern LINE_END = Pattern.compile("(?<=})[ \t]++(?:\r\n?|\n)|\r\n?");
  private static final List<String> GROUPS = List.of("host", "clock", "event");

  private final String file;
  private final String text;
  private final BacktrackingLimiter limitedText;
  private final JavaScriptRegex pattern;
  private final @Nullable JavaScriptRegex delimiter;
  private int bodyStart;
  // Lines are counted once, up to this offset, and line is the number of its line.
  private int lineCountedTo;
  private long line = 1;

  /** A pattern or delimiter that is given replaces the one that the log starts with. */
  public ShiVizReader(
      InputStream in, String file, @Nullable String pattern, @Nullable String delimiter)
      throws IOException {
    this.file = file;
    String raw = new String(in.readAllBytes(), UTF_8).replace("\uFEFF", "");
    // A log may end right after a clock, and that event counts too.
    text = LINE_END.matcher(raw.endsWith("\n") ? raw : raw + "\n").replaceAll("\n");
    limitedText = new BacktrackingLimiter(text);
    bodyStart = text.length() - text.stripLeading().length();
    String first = lineAt(bodyStart);
    boolean hasOwn = first.contains("(?<host>");
    this.pattern =
        new JavaScriptRegex("the pattern", pattern != null ? pattern : hasOwn ? first : GOVECTOR);
    if (!this.pattern.names().containsAll(GROUPS)) {
      throw new InputException("the pattern needs the groups (?<host>), (?<clock>) and (?<event>)");
    }
    bodyStart = hasOwn ? nextLineStart(bodyStart) : 0;
    String own = hasOwn && isDelimiter(lineAt(bodyStart)) ? lineAt(bodyStart) : null;
    bodyStart = own == null ? bodyStart : nextLineStart(bodyStart);
    String chosen = delimiter != null ? delimiter : own;
    this.delimiter = chosen == null ? null : new JavaScriptRegex("the delimiter", chosen);
  }

  /** The line after a log's own pattern is its delimiter, unless the events begin right there. */
  private boolean isDelimiter(String second) {
    String start = text.substring(bodyStart, nextLineStart(nextLineStart(bodyStart)));
    Matcher event = pattern.pattern.matcher(new BacktrackingLimiter(start));
    return !second.isEmpty() && !(event.find() && event.start() < second.length());
  }

  private String lineAt(int from) {
    return text.substring(from, nextLineStart(from)).strip();
  }

  private int nextLineStart(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end + 1;
  }

  /** Adds the events to the executions of their names. A log with no delimiter has the name "". */
  public void addTo(Map<String, ShiVizExecution> executions) {
    Set<String> named = new HashSet<>();
    try {
      String name = "";
      int from = bodyStart;
      Matcher next = delimiter == null ? null : delimiter.pattern.matcher(limitedText);
      while (true) {
        boolean more = next != null && next.find(from) && next.end() > from;
        List<ShiVizExecution.LoggedEvent> found =
            entries(from, more ? requireNonNull(next).start() : text.length());
        // What stands before the first delimiter, or after a closing one, need be no execution.
        if (!found.isEmpty() || (from > bodyStart && !lineAt(nextLineStart(from)).isEmpty())) {
          String unique = named.add(name) ? name : name + " #" + (named.size() + 1);
          named.add(unique);
          executions.computeIfAbsent(unique, key -> new ShiVizExecution(file, key)).addAll(found);
        }
        if (!more) {
          break;
        }
        String trace = requireNonNull(delimiter).group(requireNonNull(next), "trace");
        name = trace != null ? trace : "execution " + (named.size() + 1);
        from = next.end();
      }

    } catch (InputException e) {
      throw e.at(file, line);
    } catch (StackOverflowError e) {
      throw new InputException(file, line, "a group in the pattern repeats too often after here");
    }
    if (named.isEmpty()) {
      throw ShiVizExecution.noMatch(file);
    }
  }

  private List<ShiVizExecution.LoggedEvent> entries(int from, int to) {
    List<ShiVizExecution.LoggedEvent> entries = new ArrayList<>();
    Matcher match = pattern.pattern.matcher(limitedText).region(from, to);
    while (match.find()) {
      for (; lineCountedTo < pattern.start(match, "clock"); lineCountedTo++) {
        line += text.charAt(lineCountedTo) == '\n' ? 1 : 0;
      }
      String host = pattern.group(match, "host");
      String clock = pattern.group(match, "clock");
      if (host == null || host.isEmpty() || clock == null) {
        throw new InputException("the pattern matches here, but finds no host or no clock");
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
      entries.add(new ShiVizExecution.LoggedEvent(event.build(), file, line));
    }
    return entries;
  }

  private static Stamp vector(String clock) {
    // Where the clock stands in a string, its first quote is escaped like all the others.
    int quote = clock.indexOf('"');
    boolean escaped = quote > 0 && clock.charAt(quote - 1) == '\\';
    String problem = "the clock is not a JSON object such as {\"a\":1, \"b\":2}";
    return JsonValueReader.parseStamp(escaped ? clock.replace("\\\"", "\"") : clock)
        .filter(Stamp.Vector.class::isInstance)
        .orElseThrow(() -> new InputException(problem));
  }
}
