package dev.beforehand.histories.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.BacktrackingLimiter;
import dev.beforehand.histories.util.JavaScriptRegex;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a log of plain text, in which the groups of a pattern are the fields of each line. */
public final class TextLogReader {
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");

  private final LogImport logs;
  private final RecordMapper mapper;
  private final JavaScriptRegex pattern;
  private final Pattern eventTexts;
  private final List<String> valueGroups;
  private final BacktrackingLimiter limited = new BacktrackingLimiter("");
  // The kinds of character that matching lines begin with. A stack trace begins with another.
  private final Set<Integer> beginnings = new HashSet<>();
  // For each kind, the first line that has the text of an event and does not match.
  private final Map<Integer, Long> missed = new HashMap<>();

  private TextLogReader(String pattern, LogImport logs) {
    this.logs = logs;
    this.mapper = logs.textMapper();
    this.pattern = new JavaScriptRegex("the pattern", pattern);
    this.eventTexts = EventRules.anywhere(mapper.mapping.events().keySet());
    this.valueGroups = mapper.mapping.fields().getOrDefault("value", List.of("value"));
  }

  /** Adds the events of one log to a history. Errors call the log {@code file}. */
  public static void read(InputStream in, String file, String pattern, LogImport logs)
      throws IOException {
    new TextLogReader(pattern, logs).readAll(in, file);
  }

  private void readAll(InputStream in, String file) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8), 1 << 16);
    Matcher match = pattern.pattern.matcher("");
    long line = 0;
    try {
      for (String text = lines.readLine(); text != null; text = lines.readLine()) {
        line++;
        text = text.indexOf('\033') < 0 ? text : COLOUR.matcher(text).replaceAll("");
        if (!text.isBlank()) {
          readLine(text.startsWith("\uFEFF") ? text.substring(1) : text, match, file, line);
        }
      }
    } catch (InputException e) {
      throw e.at(file, line);
    } catch (StackOverflowError e) {
      throw new InputException(file, line, "a group in the pattern repeats too often here");
    }
    if (beginnings.isEmpty()) {
      throw new InputException(file + ": no line matches the pattern");
    }
    missed.keySet().retainAll(beginnings);
    if (!missed.isEmpty()) {
      throw new InputException(
          file,
          missed.values().stream().min(Long::compare).orElseThrow(),
          "this line has the text of an event, but the pattern does not match it; make the pattern"
              + " match, so that no event is missed");
    }
  }

  private void readLine(String text, Matcher match, String file, long line) {
    int beginning = text.isEmpty() ? -1 : Character.getType(text.charAt(0));
    Event event = null;
    if (match.reset(limited.goOnWith(text)).find()) {
      beginnings.add(beginning);
      event = mapper.event(fields(match));
    } else if (!missed.containsKey(beginning) && eventTexts.matcher(text).find()) {
      missed.put(beginning, line);
    }
    if (event == null) {
      logs.history.passOver(1);
    } else {
      logs.add(event, true, file, line);
    }
  }

  private LogRecord fields(Matcher match) {
    LogRecord record = mapper.newRecord();
    for (String name : pattern.names()) {
      String text = pattern.group(match, name);
      if (text != null && !text.isBlank()) {
        boolean data = valueGroups.contains(name) || name.equals("clock");
        Object value = data ? value(text.strip()) : text.strip();
        if (!record.take(mapper.root().to(name), value)) {
          record.keep(name, value);
        }
      }
    }
    return record;
  }

  /** Text has no types, so a value that is spelled as an integer or as null is taken for one. */
  static @Nullable Object value(String text) {
    Long number = LogNumbers.whole(text);
    if (number != null && number.toString().equals(text)) {
      return number;
    }
    return text.equals("null") || text.equals("nil") ? null : text;
  }
}
