package dev.beforehand.histories;

import java.util.Map;
import java.util.TreeMap;

/**
 * What a history's events cannot show of the files that they were read from. It bears on the
 * verdict, so a saved copy has it in its header.
 *
 * @param jepsen whether it is Jepsen's EDN or log, whose conventions then apply
 * @param independent whether values were unwrapped from Jepsen's {@code [key value]} pairs
 * @param severalLogs whether it was put together from several files, or from under several headers
 * @param headerless whether no header vouches for it
 * @param trace whether each event is the start of a span, and each link leads from its parent
 * @param mapping what the user said of the log's fields, which has been applied
 * @param localTimes whether times were written as dates without an offset
 * @param timeStep in nanoseconds, the last digit of times that were written in tenths of a second
 *     or more, and otherwise 0
 * @param linesPassedOver how many lines of text were no events
 * @param eventsDropped how many events were left out because a log was cut short
 */
public record HistoryOrigin(
    boolean jepsen,
    boolean independent,
    boolean severalLogs,
    boolean headerless,
    boolean trace,
    FieldMapping mapping,
    boolean localTimes,
    long timeStep,
    long linesPassedOver,
    long eventsDropped) {

  public static HistoryOrigin of(History history) {
    return history.origin;
  }

  /** The origin that {@link #fields} gave. */
  public static HistoryOrigin of(Map<?, ?> fields) {
    return new HistoryOrigin(
        Boolean.TRUE.equals(fields.get("jepsen")),
        Boolean.TRUE.equals(fields.get("independent")),
        Boolean.TRUE.equals(fields.get("several-logs")),
        Boolean.TRUE.equals(fields.get("headerless")),
        Boolean.TRUE.equals(fields.get("trace")),
        fields.get("mapping") instanceof Map<?, ?> mapping
            ? FieldMapping.ofHeaderField(mapping)
            : FieldMapping.NONE,
        Boolean.TRUE.equals(fields.get("local-times")),
        fields.get("time-step") instanceof Long nanos ? nanos : 0,
        fields.get("passed-over") instanceof Long lines ? lines : 0,
        fields.get("dropped") instanceof Long events ? events : 0);
  }

  /** Tells a history that is being built of the files that its events first came from. */
  public void addTo(HistoryBuilder history) {
    history.origin(this);
  }

  /** Tells a history that is being built that its logs were read by this mapping. */
  public static void noteMapping(HistoryBuilder history, FieldMapping mapping) {
    history.mapping = history.mapping.overriddenBy(mapping);
  }

  /** Tells a history that is being built how some of its times were written. */
  public static void noteTimes(HistoryBuilder history, boolean local, long step) {
    history.localTimes |= local;
    history.timeStep = Math.max(history.timeStep, step);
  }

  /** Tells a history that is being built that its events are the starts of spans. */
  public static void noteTrace(HistoryBuilder history) {
    history.trace = true;
  }

  /** Whether a header, a mapping or the format says what the fields mean. */
  public boolean explainsFields() {
    return !headerless || jepsen || trace || mapping.explainsFields();
  }

  /** As plain data for a header, without what is false, 0 or empty. */
  public Map<String, Object> fields() {
    Map<String, Object> fields =
        new TreeMap<>(
            Map.of(
                "jepsen",
                jepsen,
                "independent",
                independent,
                "several-logs",
                severalLogs,
                "headerless",
                headerless,
                "trace",
                trace,
                "mapping",
                mapping.asHeaderField(),
                "local-times",
                localTimes,
                "time-step",
                timeStep,
                "passed-over",
                linesPassedOver,
                "dropped",
                eventsDropped));
    fields
        .values()
        .removeIf(value -> value.equals(false) || value.equals(0L) || value.equals(Map.of()));
    return fields;
  }
}
