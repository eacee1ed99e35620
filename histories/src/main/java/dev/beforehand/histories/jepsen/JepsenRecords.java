package dev.beforehand.histories.jepsen;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.json.JsonValueReader.MalformedRecordException;
import java.util.Locale;

/** Adds the records of one of Jepsen's own files to a history. Their order is real-time order. */
final class JepsenRecords {
  private final String file;
  private final HistoryBuilder history;
  private final NemesisFaults nemesis;

  JepsenRecords(String file, HistoryBuilder history) {
    this.file = file;
    this.history = history.inRealTimeOrder();
    nemesis = new NemesisFaults(history);
  }

  static EventType type(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "invoke" -> EventType.INVOKE;
      case "ok" -> EventType.OK;
      case "fail" -> EventType.FAIL;
      case "info" -> EventType.INFO;
      default ->
          throw new MalformedRecordException(
              "unknown type :" + name + "; the types are :invoke, :ok, :fail and :info");
    };
  }

  void add(Event event, long line) {
    if (NemesisFaults.isNemesisRecord(event)) {
      nemesis.add(event);
    } else {
      history.add(event, file, line);
    }
  }

  void finish() {
    nemesis.finish();
  }
}
