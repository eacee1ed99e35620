package dev.beforehand.histories.jepsen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the operations in Jepsen's console log, and in its history.txt, which has nothing else. */
public final class JepsenLogReader {
  // Some versions put the elapsed time before each operation, with or without brackets.
  private static final String OPERATION =
      "(?:\\[[\\s\\d.,:a-z]*+]\\s*+|\\d[\\d.,:]*+[num]?s?\\s++)?"
          + "(\\d+|:?nemesis)\\s+:(\\w+)\\s+:?(\\[:\\S+ :\\S+]|\\S+)\\s*(.*)";
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;

  /** The closing analysis repeats operations, but without the logger's name before them. */
  private static final Pattern LOGGED =
      Pattern.compile("jepsen\\.(?:util|print)(?::| +-)?\\s+" + OPERATION, FLAGS);

  private static final Pattern BARE = Pattern.compile("^[\\s\\uFEFF]*+" + OPERATION, FLAGS);

  private static final Pattern BETWEEN_RUNS =
      Pattern.compile("jepsen\\.core(?::| +-)?\\s+(?:Run complete|Running test)");

  /** What a logger wrote that has the look of an operation, in a form that is not read. */
  private static final Pattern MISSED =
      Pattern.compile(
          "jepsen\\.(?:util|print)\\b.*\\s:(?:invoke|ok|fail|info)\\b|\\b(?:INFO|WARN|DEBUG)\\b.*\\s\\d+\\s+:(?:invoke|ok|fail|info)\\s+:");

  private static final Pattern MISSED_BARE =
      Pattern.compile("^\\s*+\\S++\\s++:(?:invoke|ok|fail|info)\\s");

  private JepsenLogReader() {}

  /** Whether a file that starts with this text is a log of Jepsen's. */
  public static boolean recognizes(String start) {
    return BARE.matcher(start).find()
        || LOGGED.matcher(start).find()
        || start.contains(" jepsen.core");
  }

  /** Adds the operations of one log to a history. Errors call the log {@code file}. */
  public static void read(InputStream in, String file, HistoryBuilder history) throws IOException {
    NemesisFaults nemesis = new NemesisFaults(history.inRealTimeOrder());
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    boolean begun = false;
    boolean bare = false;
    boolean any = false;
    boolean over = false;
    boolean afterOperation = false;
    boolean inError = false;
    long number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      number++;
      if (line.replace('\uFEFF', ' ').isBlank()) {
        continue;
      }
      bare = begun ? bare : BARE.matcher(line).find();
      begun = true;
      Matcher match = (bare ? BARE : LOGGED).matcher(line);
      try {
        if (match.find()) {
          if (over) {
            // It starts from an empty database, so together the two would show a false violation.
            throw new InputException("a second run begins here; give each run a file of its own");
          }
          Event event = event(match);
          if (!nemesis.take(event)) {
            history.add(event, file, number);
          }
          any = true;
          afterOperation = true;
          // Jepsen prints an error as it is, and a database's may have several lines.
          inError = event.extra().containsKey(Event.ERROR);
        } else if (bare
            ? !inError || MISSED_BARE.matcher(line).find()
            : !over
                && (MISSED.matcher(line).find() || (afterOperation && BARE.matcher(line).find()))) {
          throw new InputException("expected an operation such as \"0 :invoke :read nil\"");
        } else {
          history.passOver(1);
          afterOperation = false;
          over |= any && BETWEEN_RUNS.matcher(line).find();
        }
      } catch (InputException e) {
        throw e.at(file, number);
      }
    }
    if (!any) {
      throw new InputException(
          file + ": no line is an operation such as \"INFO jepsen.util - 0 :invoke :read nil\"");
    }
    nemesis.finish();
  }

  private static Event event(Matcher match) throws IOException {
    EventType type = EdnReader.operationType(match.group(2));
    Event.Builder event = Event.of(match.group(1), type).f(match.group(3));
    if (type == EventType.OK
        && match.group(4).isEmpty()
        && match.group(3).matches("(?i)read|get")) {
      // Taken for nil, the last line of a killed run would show a lost write.
      throw new InputException("this ok does not say what it read; is the line cut short?");
    }
    EdnParser parser = new EdnParser(match.group(4));
    try {
      event.value(parser.peek() == EdnParser.END ? null : parser.read());
    } catch (InputException e) {
      if (type == EventType.INVOKE || type == EventType.OK) {
        throw e;
      }
      // The value of any other completion is only displayed.
      return event.value(match.group(4)).build();
    }
    return (parser.rest().isEmpty() ? event : event.extra(Event.ERROR, parser.rest())).build();
  }
}
