package dev.beforehand.checker.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.jepsen.EdnReader;

/**
 * Histories in short. Each step, up to a semicolon, is a process, a type, a name and an EDN value.
 * A name may end in {@code @key}. The type {@code does} stands for a call and its ok.
 */
final class OperationScript {
  private OperationScript() {}

  static Analysis of(String script) {
    HistoryBuilder history = History.builder().inRealTimeOrder();
    for (String step : script.strip().split("\\s*;\\s*", -1)) {
      String[] words = step.split(" ", 4);
      Object value = words.length < 4 ? null : EdnReader.value(words[3]);
      String[] name = words[2].split("@", 2);
      String key = name.length == 2 ? name[1] : null;
      boolean whole = words[1].equals("does");
      if (whole) {
        Object argument = name[0].equals("read") || name[0].equals("get") ? null : value;
        history.add(
            Event.of(words[0], EventType.INVOKE).f(name[0]).key(key).value(argument).build());
      }
      EventType type = whole ? EventType.OK : EventType.named(words[1]).orElseThrow();
      history.add(Event.of(words[0], type).f(name[0]).key(key).value(value).build());
    }
    return new Analysis(history.build());
  }
}
