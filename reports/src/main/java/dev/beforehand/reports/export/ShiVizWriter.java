package dev.beforehand.reports.export;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.VectorClockPass;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.text.Wording;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Writes a history as a log that ShiViz opens. */
public final class ShiVizWriter {
  private static final String HEADER = "(?<host>\\S*) (?<clock>{.*})\\n(?<event>.*)\n\n";

  private ShiVizWriter() {}

  /**
   * Gives the log to {@code out}, piece by piece. Its vectors come from the history's messages; the
   * stamps under test are only part of each event's text.
   */
  public static void write(Analysis analysis, Consumer<String> out) {
    History history = analysis.history();
    if (history.size() == 0) {
      throw new InputException("the history has no events");
    }
    CausalGraph graph = analysis.graph();
    List<String> hosts = hosts(history);
    VectorClockPass pass = new VectorClockPass(graph);
    int[] senders = new int[hosts.size()];
    IntStream.range(0, hosts.size())
        .filter(process -> pass.column(process) >= 0)
        .forEach(process -> senders[pass.column(process)] = process);
    out.accept(HEADER);
    pass.run(
        (event, row) -> {
          Map<Integer, Integer> counts = new TreeMap<>();
          row.nonZeroColumns().forEach(column -> counts.put(senders[column], row.get(column)));
          counts.put(history.process(event), graph.position(event) + 1);
          StringJoiner clock = new StringJoiner(", ", "{", "}");
          counts.forEach((process, count) -> clock.add("\"" + hosts.get(process) + "\":" + count));
          out.accept(
              hosts.get(history.process(event)) + " " + clock + "\n" + text(history, event) + "\n");
        });
  }

  /** Distinct names without what would end a host or a string in the log. */
  private static List<String> hosts(History history) {
    Set<String> hosts = new LinkedHashSet<>();
    for (String process : history.processes()) {
      String host = process.isEmpty() ? "_" : process.replaceAll("[\\p{Z}\\p{C}\"\\\\]", "_");
      while (!hosts.add(host)) {
        host += "'" + hosts.size();
      }
    }
    return List.copyOf(hosts);
  }

  private static String text(History history, int event) {
    String f = history.f(event);
    String text =
        history.type(event) == EventType.LOCAL && f != null
            ? f
            : Phrases.event(history, event)
                .substring((Phrases.who(history, event) + "'s ").length());
    if (history.key(event) != null) {
      text += " on " + history.key(event);
    }
    if (history.value(event) != null) {
      text += " " + PlainValues.json(history.value(event));
    }
    if (history.isStamped(event) && history.links().isEmpty()) {
      text += " at stamp " + history.stamp(event);
    }
    return Wording.safe(text.replaceAll("\\R", " "));
  }
}
