package dev.beforehand.histories.shiviz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.BacktrackingLimiter;
import dev.beforehand.histories.util.JavaScriptRegex;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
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

  private static final String TEXT_FIRST = "^(?<event>.*)\\n(?<host>\\S*) (?<clock>{.*})$";

  // What GoVector writes before each execution when it appends to a log.
  private static final String APPENDED = "(?<!}\\n)^=== Execution #(?<trace>.*?) *===$";
  private static final Pattern APPENDED_LINE =
      Pattern.compile("(?m)(?<!}\\n)^=== Execution #.*===$");
  private static final Pattern CLOCK_LINE = Pattern.compile("(?:\\d++ )?\\S++ \\{.*}");
  // In braces, or as Go prints a map.
  private static final Pattern ANY_CLOCK = Pattern.compile("(?:\\{|map\\[)[^{}\\n]*+[}\\n]");

  // Blanks after a clock would keep the usual patterns from matching its line.
  private static final Pattern BLANKS_AFTER_CLOCK = Pattern.compile("}[ \t]++\n");
  private static final List<String> GROUPS = List.of("host", "clock", "event");

  private final String file;
  private final String text;
  private final BacktrackingLimiter limitedText;
  private final JavaScriptRegex pattern;
  private final @Nullable JavaScriptRegex delimiter;
  private final boolean appended;
  private final VectorClockParser clocks = new VectorClockParser();
  private int bodyStart;
  // Lines are counted once, up to this offset, and line is the number of its line.
  private int lineCountedTo;
  private long line = 1;

  /** A pattern or delimiter that is given replaces the one that the log starts with. */
  public ShiVizReader(
      InputStream in, String file, @Nullable String pattern, @Nullable String delimiter)
      throws IOException {
    this.file = file;
    text = withPlainLineEnds(new String(in.readAllBytes(), UTF_8).replace("\uFEFF", ""));
    limitedText = new BacktrackingLimiter(text);
    bodyStart = text.length() - text.stripLeading().length();
    String first = lineAt(bodyStart);
    boolean hasOwn = first.contains("(?<host>");
    this.pattern =
        new JavaScriptRegex(
            "the pattern",
            pattern != null ? pattern : hasOwn ? wholeLines(first) : usualPattern(first));
    if (!this.pattern.names().containsAll(GROUPS)) {
      throw new InputException(
          "the pattern needs the groups (?<host>), (?<clock>) and (?<event>) for a log of vector clocks; for another log, give it (?<process>) and (?<event>), and say with --event which lines are events");
    }
    // After a blank first line, the second may still be the delimiter.
    boolean onlyDelimiter = !hasOwn && bodyStart > 0 && first.contains("(?<trace>");
    bodyStart = hasOwn ? nextLineStart(bodyStart) : onlyDelimiter ? bodyStart : 0;
    String own =
        onlyDelimiter || (hasOwn && isDelimiter(lineAt(bodyStart))) ? lineAt(bodyStart) : null;
    bodyStart = own == null ? bodyStart : nextLineStart(bodyStart);
    appended = text.contains("=== Execution #") && APPENDED_LINE.matcher(text).find();
    String chosen =
        delimiter != null ? delimiter : own != null ? wholeLines(own) : appended ? APPENDED : null;
    this.delimiter = chosen == null ? null : new JavaScriptRegex("the delimiter", chosen);
  }

  private static String withPlainLineEnds(String raw) {
    String text = raw.indexOf('\r') < 0 ? raw : raw.replace("\r\n", "\n").replace('\r', '\n');
    // A log may end right after a clock, and that event counts too.
    text = text.endsWith("\n") ? text : text + "\n";
    return text.contains("} ") || text.contains("}\t")
        ? BLANKS_AFTER_CLOCK.matcher(text).replaceAll("}\n")
        : text;
  }

  /** ShiViz anchors the expressions that a log starts with. */
  private static String wholeLines(String expression) {
    return "^(?:" + expression + ")$";
  }

  /**
   * In ShiViz a blank first line asks for its default, which has an event's text before its clock.
   * A log that starts with text and ends with a clock is written that way too.
   */
  private String usualPattern(String first) {
    int end = text.length();
    while (end > 0 && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    boolean endsInClock =
        CLOCK_LINE.matcher(text.substring(text.lastIndexOf('\n', end - 1) + 1, end)).matches();
    boolean blankFirst = lineAt(0).isEmpty();
    boolean clockFirst =
        CLOCK_LINE.matcher(first).matches() || APPENDED_LINE.matcher(first).matches();
    return !clockFirst && (blankFirst || endsInClock) ? TEXT_FIRST : GOVECTOR;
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
    Map<String, Integer> runsOfHost = new HashMap<>();
    try {
      String name = "";
      int from = bodyStart;
      Matcher next = delimiter == null ? null : delimiter.pattern.matcher(limitedText);
      while (true) {
        boolean more = next != null && next.find(from) && next.end() > from;
        ShiVizExecution.Section found =
            section(from, more ? requireNonNull(next).start() : text.length());
        // What stands before the first delimiter, or after a closing one, need be no execution.
        if (!found.events().isEmpty()
            || (from > bodyStart && !appended && !lineAt(nextLineStart(from)).isEmpty())) {
          String unique = named.add(name) ? name : name + " #" + (named.size() + 1);
          named.add(unique);
          String key = appended ? "\n" + runNumber(found, runsOfHost) : unique;
          executions.computeIfAbsent(key, any -> new ShiVizExecution(file, unique)).add(found);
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

  /** Each process of GoVector's names an execution by its own start time, so they go by number. */
  private static int runNumber(ShiVizExecution.Section section, Map<String, Integer> runsOfHost) {
    List<String> hosts =
        section.events().stream().map(entry -> entry.event().process()).distinct().toList();
    int number =
        1 + hosts.stream().mapToInt(host -> runsOfHost.getOrDefault(host, 0)).max().orElse(0);
    hosts.forEach(host -> runsOfHost.put(host, number));
    return number;
  }

  private void countLinesTo(int offset) {
    while (lineCountedTo < offset) {
      int next = nextLineStart(lineCountedTo);
      if (next > offset) {
        return;
      }
      lineCountedTo = next;
      line++;
    }
  }

  /** Notes the clocks in text that is no event, and returns how many whole lines of text it has. */
  private long passOver(int from, int to, List<ShiVizExecution.StrayClock> strays) {
    if (to - from < 2) {
      return 0;
    }
    Matcher clock = ANY_CLOCK.matcher(text).region(from, to);
    for (int after = from; clock.find(); after = clock.end()) {
      countLinesTo(clock.start());
      String[] words =
          text.substring(Math.max(after, clock.start() - 200), clock.start()).split("[\\s:=]+", -1);
      String word =
          Arrays.stream(words).filter(any -> !any.isEmpty()).reduce("", (first, last) -> last);
      try {
        strays.add(new ShiVizExecution.StrayClock(word, clocks.parse(clock.group()), file, line));
      } catch (InputException e) {
        // Braces that hold no clock are only text, unless they count for the host before them.
        if (!word.isEmpty()
            && Pattern.compile("[{\\[,\"' ]" + Pattern.quote(word) + "[\"']? *[:=] *\\d")
                .matcher(clock.group())
                .find()) {
          Stamp.Vector unreadable = Stamp.Vector.of(Map.of(word, Long.MAX_VALUE));
          strays.add(new ShiVizExecution.StrayClock(word, unreadable, file, line));
        }
      }
    }
    int start = from == 0 || text.charAt(from - 1) == '\n' ? from : nextLineStart(from);
    int end = text.lastIndexOf('\n', to - 1);
    return start >= end
        ? 0
        : text.substring(start, end).lines().filter(one -> !one.isBlank()).count();
  }

  private ShiVizExecution.Section section(int from, int to) {
    List<ShiVizExecution.LoggedEvent> entries = new ArrayList<>();
    List<ShiVizExecution.StrayClock> strays = new ArrayList<>();
    List<String> otherGroups =
        pattern.names().stream().filter(name -> !GROUPS.contains(name)).toList();
    long passedOver = 0;
    int matchedTo = from;
    Matcher match = pattern.pattern.matcher(limitedText).region(from, to);
    while (match.find()) {
      passedOver += passOver(matchedTo, match.start(), strays);
      matchedTo = match.end();
      countLinesTo(pattern.start(match, "clock"));
      String host = pattern.group(match, "host");
      String clock = pattern.group(match, "clock");
      if (host == null || host.isEmpty() || clock == null) {
        throw new InputException("the pattern matches here, but finds no host or no clock");
      }
      Event.Builder event =
          Event.of(clocks.shared(host), EventType.LOCAL).clock(clocks.parse(clock));
      String label = pattern.group(match, "event");
      if (label != null && !label.isBlank()) {
        event.f(label.strip());
      }
      for (String name : otherGroups) {
        String found = pattern.group(match, name);
        if (found != null) {
          event.extra(name, found);
        }
      }
      entries.add(new ShiVizExecution.LoggedEvent(event.build(), file, line));
      if (label != null && isEventOfItsOwn(label)) {
        // An event without text takes the next event's line for it.
        int start = pattern.start(match, "event");
        passOver(start, start + label.length(), strays);
      }
    }
    return new ShiVizExecution.Section(
        entries, strays, passedOver + passOver(matchedTo, to, strays));
  }

  private static boolean isEventOfItsOwn(String label) {
    return label.endsWith("}")
        && CLOCK_LINE.matcher(label).matches()
        && label.contains('"' + label.substring(0, label.indexOf(' ')) + '"');
  }
}
