package dev.beforehand.histories.json;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.jepsen.NemesisFaults;
import dev.beforehand.histories.logs.LogImport;
import dev.beforehand.histories.logs.LogRecord;
import dev.beforehand.histories.logs.RecordMapper;
import java.util.List;

/**
 * Adds the parsed records of one file to a history. It runs on another core than the parser, so the
 * two share no object that either writes for each record.
 */
final class JsonRecordInterpreter {
  private final String file;
  private final LogImport logs;
  private final HistoryBuilder history;
  private final int firstEvent;
  private final NemesisFaults nemesis;
  // Logs may be concatenated, each with its own header and end.
  private int unendedLogs;

  JsonRecordInterpreter(String file, LogImport logs) {
    this.file = file;
    this.logs = logs;
    this.history = logs.history;
    this.firstEvent = history.size();
    this.nemesis = NemesisFaults.ofJson(history);
  }

  void add(JsonRecord record) {
    try {
      interpret(record);
    } catch (InputException e) {
      throw e.at(file, record.line);
    }
  }

  /** Adds a record by a mapping. Faults, links and the end are read as they are without one. */
  void add(LogRecord record, RecordMapper mapper, long line) {
    try {
      boolean marked =
          record.other("fault") instanceof String
              || record.other("link") instanceof List
              || record.other("end") instanceof Boolean;
      if (marked && mapper.isNoEvent(record)) {
        interpret(JsonRecord.of(mapper.fields(record), mapper.numbers(), line));
        return;
      }
      Event event = mapper.event(record);
      if (event == null) {
        history.passOver(1);
      } else if (!nemesis.take(event)) {
        logs.add(event, mapper.selectsLines(), file, line);
      }
    } catch (InputException e) {
      throw e.at(file, line);
    }
  }

  private void interpret(JsonRecord record) {
    if (record.isEvent()) {
      Event event = record.event();
      if (!nemesis.take(event)) {
        logs.add(event, false, file, record.line);
      }
      return;
    }
    record.requireNoEvent();
    if (record.has("beforehand")) {
      history.header(record.header()).options(record.options());
      record.origin().ifPresent(origin -> origin.addTo(history));
      // A header with a mapping stands before a log whose writer knows of no end record.
      unendedLogs += record.mapping().equals(FieldMapping.NONE) ? 1 : 0;
    } else if (record.has("fault")) {
      history.fault(record.fault());
    } else if (record.has("link")) {
      History.CausalLink link = record.link(firstEvent, history.size() - firstEvent);
      history.link(link.from(), link.to());
    } else if (record.has("end")) {
      history.end(record.ending());
      unendedLogs = Math.max(0, unendedLogs - 1);
    } else {
      throw new InputException(
          "this record is no event, which has \"process\" and \"type\", and no header, fault, link or end");
    }
  }

  /** Whether a header has had no end record so far. */
  boolean lacksEnd() {
    return unendedLogs > 0;
  }

  /** Counts a last record that its writer did not finish. */
  void dropTornRecord() {
    history.drop(1);
  }

  void finish() {
    nemesis.finish();
    if (lacksEnd()) {
      history.end(Ending.CUT_SHORT);
    }
  }
}
