package dev.beforehand.reports.story;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.story.NarrativeStep.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is shown of one violation: the cropped history, its messages, holds and faults, the
 * numbered steps, and the explanation of the witness. For a history with no violation, it shows the
 * part with the most contention.
 */
public final class ViolationView {
  private static final int MAX_FAULTS = 24;
  private static final int MAX_FAULT_STEPS = 8;

  public final DisplayOrder order;
  public final History history;
  public final EventSentences sentences;
  public final WitnessExplanation explanation;
  public final HistoryExcerpt excerpt;
  public final List<MessageTrace> messages;
  public final List<HoldSpan> holds;

  /** The faults that get a step and a band. */
  public final List<FaultSpan> faults;

  /** The faults that the witness blames, or else those that began before it was complete. */
  final List<FaultSpan> possibleCauses;

  public final List<NarrativeStep> steps;
  private final Map<Integer, NarrativeStep> byEvent = new HashMap<>();

  public ViolationView(
      DisplayOrder order, List<FaultSpan> allFaults, @Nullable Violation violation) {
    this.order = order;
    history = order.history;
    sentences = new EventSentences(order);
    Witness witness = violation == null ? new Witness.Events(List.of()) : violation.witness();
    explanation = new WitnessExplanation(order, witness);
    if (violation != null
        && witness instanceof Witness.Events
        && Checker.builtIn().stream()
            .noneMatch(property -> property.name().equals(violation.property()))) {
      explanation.citeStates();
    }

    ExcerptAnchors around =
        explanation.anchors().isEmpty()
            ? ExcerptAnchors.withoutViolation(order)
            : ExcerptAnchors.of(order, explanation, allFaults);
    possibleCauses = violation == null ? List.of() : possibleCauses(allFaults, around);
    excerpt = new HistoryExcerpt(order, withLikeliestCause(around));
    List<FaultSpan> recent = new ArrayList<>(last(MAX_FAULTS / 4, possibleCauses));
    likeliestCause().ifPresent(recent::add);
    messages = history.hasMessages() ? MessageTracer.of(order, excerpt) : List.of();
    holds = HoldSpan.of(order, excerpt, explanation);
    List<FaultSpan> near =
        allFaults.stream()
            .filter(span -> !span.isShownByEvents(history))
            .filter(
                span ->
                    beginsAsHistoryEnds(span)
                        || (excerpt.meets(span.from(), span.end())
                            && (recent.contains(span) || excerpt.touches(span.from(), span.end()))))
            .toList();
    faults = last(MAX_FAULTS, near);
    steps = new NarrativeBuilder(order, excerpt, messages).build(explanation, faults, holds);
    steps.forEach(step -> step.events().forEach(event -> byEvent.put(event, step)));
  }

  /** Such a fault is what keeps a holder from releasing in the same instant. */
  private boolean beginsAsHistoryEnds(FaultSpan span) {
    if (!order.hasTimes() || span.from().place() <= order.size() - 1 || order.size() == 0) {
      return false;
    }
    int last = order.eventAt(order.size() - 1);
    return excerpt.shows(last) && span.from().time() == order.position(last).time();
  }

  private static <T> List<T> last(int most, List<T> items) {
    return items.subList(Math.max(0, items.size() - most), items.size());
  }

  private List<FaultSpan> possibleCauses(List<FaultSpan> all, ExcerptAnchors around) {
    AppliedFault blamed = explanation.waits.isEmpty() ? null : explanation.waits.get(0).fault();
    if (blamed != null) {
      return all.stream().filter(span -> span.fault().equals(blamed)).limit(1).toList();
    }
    // A wait lasts to the end, so any fault may have a part in it.
    int last =
        explanation.waits.isEmpty()
            ? explanation.culprits.stream().mapToInt(order::place).max().orElse(order.size())
            : order.size();
    List<FaultSpan> earlier = all.stream().filter(span -> span.from().place() < last).toList();
    // With no messages to carry an old fault's harm along, those of the time are the likeliest.
    int first = around.events().stream().mapToInt(order::place).min().orElse(0);
    List<FaultSpan> during = earlier.stream().filter(span -> span.end().place() > first).toList();
    if (!history.hasMessages() && !during.isEmpty()) {
      return during;
    }
    // A loss is recorded when the message would have arrived, which may be after the harm is done.
    return earlier.isEmpty()
        ? all.stream().filter(span -> span.fault().isLoss()).limit(1).toList()
        : earlier;
  }

  /**
   * The possible cause that affected the most of the witness's processes. Of equals, it is one that
   * affected the first of them, then a pause, which stops it altogether, then the longest, then the
   * last.
   */
  Optional<FaultSpan> likeliestCause() {
    List<String> names =
        explanation.culprits.stream().map(history::processName).distinct().toList();
    Comparator<FaultSpan> likelihood =
        Comparator.<FaultSpan>comparingLong(span -> names.stream().filter(span::affects).count())
            .thenComparing(span -> names.stream().limit(1).anyMatch(span::affects))
            .thenComparing(span -> span.fault().isPause())
            .thenComparingLong(span -> span.end().time() - span.from().time());
    return possibleCauses.stream().reduce((a, b) -> likelihood.compare(a, b) > 0 ? a : b);
  }

  private ExcerptAnchors withLikeliestCause(ExcerptAnchors around) {
    List<Integer> anchors = new ArrayList<>(around.events());
    if (history.hasMessages() && around.focus() != ExcerptAnchors.Focus.STEPS) {
      likeliestCause()
          .filter(span -> !lastsOverAnchor(span, around))
          .ifPresent(span -> anchors.addAll(span.events(order)));
      // Any of a few faults may be needed, as after shrinking.
      if (possibleCauses.size() <= MAX_FAULT_STEPS) {
        possibleCauses.stream()
            .filter(span -> span.isShownByEvents(history))
            .forEach(span -> anchors.addAll(span.events(order)));
      }
    }
    anchors.addAll(tracedTraffic());
    return new ExcerptAnchors(anchors, around.context(), around.focus());
  }

  /** Whether the fault lasts over an anchor, so that it is seen without events of its own. */
  private boolean lastsOverAnchor(FaultSpan span, ExcerptAnchors around) {
    return span.fault().message() == null
        && around.events().stream().map(history::processName).anyMatch(span::affects)
        && around.events().stream()
            .mapToInt(order::place)
            .anyMatch(place -> span.from().place() < place && place < span.end().place());
  }

  /** What a real lock's client sent around a cut connection, with the calls that it was part of. */
  private List<Integer> tracedTraffic() {
    List<Integer> events = new ArrayList<>();
    int[] traffic =
        IntStream.range(0, history.size())
            .filter(event -> sentences.is(event, EventType.LOCAL, "traffic"))
            .limit(MAX_FAULT_STEPS)
            .toArray();
    for (int event : traffic) {
      events.add(event);
      order.operations.stream()
          .filter(call -> history.process(call.invoke()) == history.process(event))
          .filter(
              call -> call.invoke() < event && (call.end() == History.NONE || event < call.end()))
          .forEach(call -> events.add(call.invoke()));
    }
    return events;
  }

  /** The number of the step that describes the event, or 0. */
  public int number(int event) {
    NarrativeStep step = byEvent.get(event);
    return step == null ? 0 : step.number();
  }

  /** The number of the step that describes one of {@link #faults}. */
  public int number(FaultSpan span) {
    List<NarrativeStep> faultSteps =
        steps.stream().filter(step -> step.topic() == Topic.FAULT).toList();
    // Both lists are in the order of the faults' beginnings.
    return faultSteps.get(faults.indexOf(span)).number();
  }

  /** The last few steps at which a fault shows before the violation is complete. */
  public List<Integer> faultSteps() {
    int last =
        steps.stream().filter(this::isCulprit).mapToInt(NarrativeStep::number).max().orElse(0);
    List<Integer> numbers =
        steps.stream()
            .filter(step -> step.number() <= last && showsFault(step))
            .map(NarrativeStep::number)
            .toList();
    return last(MAX_FAULT_STEPS, numbers);
  }

  private boolean showsFault(NarrativeStep step) {
    return step.topic() == Topic.FAULT
        || !step.faults().isEmpty()
        || step.events().stream().anyMatch(e -> history.type(e).isCrashOrRestart());
  }

  public @Nullable NarrativeStep step(int event) {
    return byEvent.get(event);
  }

  /** The text of the step with this number, or nothing. */
  public String text(int number) {
    return steps.stream()
        .filter(step -> number > 0 && step.number() == number)
        .map(NarrativeStep::text)
        .collect(Collectors.joining());
  }

  public boolean isCulprit(int event) {
    return explanation.culprits.contains(event);
  }

  public boolean isCulprit(NarrativeStep step) {
    return step.topic() == Topic.WAIT || step.events().stream().anyMatch(this::isCulprit);
  }

  /** The lanes that a fault affected: all of them, if it names no process, as on a server. */
  public List<Integer> lanes(FaultSpan span) {
    List<Integer> affected =
        span.fault().targets().stream()
            .map(excerpt.lanes::indexOf)
            .filter(lane -> lane >= 0)
            .distinct()
            .toList();
    boolean general =
        affected.isEmpty() && Collections.disjoint(span.fault().targets(), history.processes());
    return general ? IntStream.range(0, excerpt.lanes.size()).boxed().toList() : affected;
  }

  /** Whether the step is a call that was refused for its stale fencing token. */
  public boolean isRefusal(NarrativeStep step) {
    return excerpt.operations.stream()
        .anyMatch(call -> sentences.isRefused(call) && step.events().contains(call.end()));
  }

  /** Whether the fault went on after the last event of the history. */
  public boolean outlastsHistory(FaultSpan span) {
    return span.until() != null
        && (span.end().place() >= order.size()
            || (order.hasTimes()
                && span.end().time() > order.position(order.eventAt(order.size() - 1)).time()));
  }

  /** The place at which the step has been taken. An operation counts from where its step stands. */
  public double placeAfter(NarrativeStep step) {
    return history.hasMessages() && !step.events().isEmpty()
        ? order.place(step.lastEvent())
        : step.position().place();
  }

  /** What follows a step's sentence to give its stamp, or nothing. */
  public String stamps(NarrativeStep step) {
    return step.events().stream()
        .filter(history::isStamped)
        .map(event -> " (stamp " + sentences.stamp(event) + ")")
        .collect(Collectors.joining());
  }

  /** Whether the explanation speaks of the step. */
  public boolean isCited(NarrativeStep step) {
    return explanation.anchors().stream().anyMatch(step.events()::contains);
  }

  /**
   * When the step happened, where real time bears on the verdict; otherwise nothing. One that tells
   * a call with its return has both times.
   */
  public String time(NarrativeStep step) {
    if (!order.hasTimes() || !order.analysis.isTimed() || step.number() == 0) {
      return "";
    }
    String from = order.formatElapsed(step.position().time());
    String until =
        step.events().isEmpty()
            ? from
            : order.formatElapsed(order.position(step.lastEvent()).time());
    return from.equals(until) ? from : from + " to " + until;
  }
}
