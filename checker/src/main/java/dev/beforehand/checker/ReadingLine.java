package dev.beforehand.checker;

import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.LinearizabilityWitness;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.ModelInference;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.LogConventions;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says in one line how a history was read to get a result. */
public final class ReadingLine {
  private static final int MAX_FIELDS = 8;
  private static final int SAMPLE = 10_000;

  private ReadingLine() {}

  /** The line for the findings that these properties gave, with these options. */
  static String of(
      Analysis analysis,
      List<Property> properties,
      CheckOptions options,
      Map<String, Finding> findings) {
    History history = analysis.history();
    List<String> parts = new ArrayList<>();
    HistoryOrigin origin = HistoryOrigin.of(history);
    if (origin.trace()) {
      return "a trace of %s, of which %s a parent in it; each start by its service's clock; %s passed over, as repeated or without a start"
          .formatted(
              TextFormat.count(history.size(), "span"),
              history.links().size() + (history.links().size() == 1 ? " has" : " have"),
              TextFormat.count(origin.linesPassedOver(), "span"));
    }
    if (!origin.mapping().equals(FieldMapping.NONE)) {
      parts.add(origin.mapping().toString());
    }
    if (history.hasMessages()) {
      parts.add(
          "causal order from the " + (history.links().isEmpty() ? "messages" : "vector clocks"));
    }
    if (analysis.usedRealTime()) {
      parts.add(
          analysis
              .realTime()
              .map(order -> "real-time order " + order)
              .orElseGet(() -> "no real-time order, as " + analysis.whyNoRealTime()));
    } else if (!history.hasMessages()) {
      parts.add("each process in file order");
    }
    if (findings.containsKey(MutualExclusion.NAME)) {
      parts.add("holds compared " + (analysis.isTimed() ? "in real time" : "by happened-before"));
      analysis.locks().stream()
          .filter(lock -> !lock.isMutex())
          .map(
              lock ->
                  (lock.readWrite() ? "a read-write lock" : "a semaphore")
                      + (lock.permits() == 0
                          ? ""
                          : " with " + TextFormat.count(lock.permits(), "permit")))
          .distinct()
          .forEach(parts::add);
    }
    history
        .stampKind()
        .ifPresent(
            kind ->
                parts.add(
                    (kind == Stamp.Scalar.class
                            ? "Lamport"
                            : kind == Stamp.Vector.class
                                ? "vector"
                                : kind == Stamp.Hybrid.class ? "hybrid" : "string or decimal")
                        + " stamps"));
    if (origin.independent()) {
      parts.add("independent keys");
    }
    if (findings.containsKey(Linearizable.NAME) && !analysis.operations().isEmpty()) {
      parts.add(model(analysis, options));
    }
    String unjudged =
        history.isFromRuntime()
            ? ""
            : Phrases.kindsOfEvent(history, OperationCoverage.unjudged(analysis, properties));
    if (!unjudged.isEmpty()) {
      parts.add("not judged: " + unjudged);
    }
    String unread = origin.explainsFields() || history.isFromRuntime() ? "" : unreadFields(history);
    if (!unread.isEmpty()) {
      parts.add("fields not read: " + unread);
    }
    parts.add(TextFormat.count(origin.linesPassedOver(), "line") + " passed over");
    if (origin.eventsDropped() > 0) {
      parts.add(TextFormat.count(origin.eventsDropped(), "event") + " dropped");
    }
    if (findings.values().stream()
        .flatMap(finding -> finding.violations().stream())
        .anyMatch(violation -> isReadOfNil(history, violation))) {
      parts.add(
          "a read of nil is legal only while nothing is written, where Knossos would excuse this one");
    }
    return String.join("; ", parts);
  }

  /** Some fields of the first events that neither the format nor a convention defines. */
  private static String unreadFields(History history) {
    return IntStream.range(0, Math.min(history.size(), SAMPLE))
        .boxed()
        .flatMap(event -> PlainValues.leaves(history.extra(event)).keySet().stream())
        .distinct()
        .filter(name -> !LogConventions.define(name) && !Event.isExtraOfFormat(name))
        .limit(MAX_FIELDS)
        .collect(Collectors.joining(", "));
  }

  private static String model(Analysis analysis, CheckOptions options) {
    String name =
        options.model() != null ? options.model() : ModelInference.model(analysis, null).name();
    String text = "model " + name + (options.model() == null ? ", going by the operations" : "");
    if (!Models.names().contains(name)) {
      return text;
    }
    BuiltInModel<?, ?> model = (BuiltInModel<?, ?>) Models.named(name, options.initial());
    return text
        + (model.isLock()
            ? "; initially free"
            : "; initial value " + ValueLabels.value(model.firstValue()));
  }

  private static boolean isReadOfNil(History history, Violation violation) {
    if (!(violation.witness() instanceof LinearizabilityWitness witness)) {
      return false;
    }
    Operation stuck = witness.stuck().operation();
    return List.of(Event.READ, "txn").contains(stuck.f())
        && Models.names().contains(witness.model())
        && ((BuiltInModel<?, ?>) Models.named(witness.model()))
            .valuesRead(CallReader.call(history, stuck)).stream().anyMatch(Objects::isNull);
  }
}
