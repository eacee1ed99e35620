package dev.beforehand.histories;

/**
 * Adds the parsed records of one file to a history. It runs on another core than the parser, so the
 * two share no object that either writes for each record.
 */
final class JsonLog {
  private final String file;
  private final HistoryBuilder history;
  private final int firstEvent;
  private final Nemesis nemesis;
  // Logs may be concatenated, each with its own header and end.
  private int unendedLogs;

  JsonLog(String file, HistoryBuilder history) {
    this.file = file;
    this.history = history;
    this.firstEvent = history.size();
    this.nemesis = new Nemesis(history);
  }

  void add(JsonRecord record) {
    try {
      interpret(record);
    } catch (JsonValues.Mismatch e) {
      throw new InputException(file, record.line, String.valueOf(e.getMessage()));
    }
  }

  private void interpret(JsonRecord record) {
    if (record.isEvent()) {
      Event event = record.event();
      if (Nemesis.wrote(event)) {
        nemesis.add(event);
      } else {
        history.add(event, file, record.line);
      }
    } else if (record.has("beforehand")) {
      history.header(record.header());
      unendedLogs++;
    } else if (record.has("fault")) {
      history.fault(record.fault());
    } else if (record.has("link")) {
      History.Link link = record.link(firstEvent, history.size() - firstEvent);
      history.link(link.from(), link.to());
    } else if (record.has("end")) {
      history.end(record.ending());
      unendedLogs = Math.max(0, unendedLogs - 1);
    } else {
      record.requireNoEvent();
    }
  }

  /** Whether a header has had no end record so far. */
  boolean lacksEnd() {
    return unendedLogs > 0;
  }

  void finish() {
    nemesis.finish();
    if (lacksEnd()) {
      history.end(Ending.CUT_SHORT);
    }
  }
}
