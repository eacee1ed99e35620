package dev.beforehand.workloads.set;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures how long elements took to reach everyone, and how many messages that cost. An element's
 * time runs from when it was known until the last read that lacked it began, as Jepsen's stable
 * latency does.
 *
 * @param known the call whose end made each element known
 */
record SpreadFigures(
    History history, List<RecordedCall> calls, Map<@Nullable Object, RecordedCall> known) {

  /** The figures as a clause, with this word for an element. */
  String describe(String noun) {
    long[] nanos = latencies();
    long median = nanos.length == 0 ? 0 : nanos[(nanos.length - 1) / 2];
    List<String> figures = new ArrayList<>();
    String reached = TextFormat.count(nanos.length, noun) + " reached everyone";
    figures.add(
        nanos.length == 0 || nanos[nanos.length - 1] == 0
            ? reached
            : "%s, half %s and all within %s"
                .formatted(
                    reached,
                    median == 0 ? "at once" : "within " + Durations.format(median),
                    Durations.format(nanos[nanos.length - 1])));
    if (known.size() > nanos.length) {
      figures.add(
          TextFormat.number(known.size() - nanos.length) + " came too late for the last read");
    }
    long failed = calls.stream().filter(call -> call.isFinal() && !call.isOk()).count();
    if (failed > 0) {
      figures.add(TextFormat.count(failed, "final read") + " did not succeed");
    }
    long messages = messages();
    if (messages > 0) {
      figures.add(
          String.format(
              Locale.ROOT, "%.1f messages for each operation", (double) messages / calls.size()));
    }
    return String.join("; ", figures);
  }

  /**
   * The time of each element of the last read, in rising order. It goes back through the reads with
   * the elements that all later ones have, so each read costs no more than its own length and that
   * of the next.
   */
  private long[] latencies() {
    List<RecordedCall> reads =
        calls.stream()
            .filter(RecordedCall::isOkRead)
            .sorted(Comparator.comparingLong(RecordedCall::began))
            .toList();
    List<@Nullable Object> everywhere =
        new ArrayList<>(new HashSet<>(reads.get(reads.size() - 1).elements()));
    long[] nanos = new long[everywhere.size()];
    int count = 0;
    for (int place = reads.size() - 2; place >= 0 && !everywhere.isEmpty(); place--) {
      RecordedCall read = reads.get(place);
      Set<?> shown = new HashSet<>(read.elements());
      for (Object element : everywhere) {
        if (!shown.contains(element)) {
          nanos[count++] = nanosBetween(requireNonNull(known.get(element)).end(), read.invoke());
        }
      }
      everywhere.removeIf(element -> !shown.contains(element));
    }
    Arrays.sort(nanos);
    return nanos;
  }

  private long nanosBetween(int from, int to) {
    return history.time(from) == History.ABSENT || history.time(to) == History.ABSENT
        ? 0
        : Math.max(0, history.time(to) - history.time(from));
  }

  /** One for each receiver of each send, but for the application's own. */
  private long messages() {
    return IntStream.range(0, history.hasMessages() ? history.size() : 0)
        .filter(event -> history.type(event) == EventType.SEND)
        .filter(event -> !Event.APPLICATION.equals(history.f(event)))
        .mapToLong(event -> Math.max(1, history.to(event).size()))
        .sum();
  }
}
