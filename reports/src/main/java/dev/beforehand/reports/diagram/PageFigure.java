package dev.beforehand.reports.diagram;

import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.StepAncestors;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Drawing;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The diagrams of one violation on a page, with what the page's script needs to step through them.
 *
 * @param id tells it from the page's other figures
 * @param layout of the space-time diagram; none where the history has no messages
 * @param logical the space-time diagram, or else the timeline by order of events
 * @param timed the timeline by real time, if the history has times
 * @param pasts by step number
 */
public record PageFigure(
    int id,
    ViolationView view,
    @Nullable SpaceTimeLayout layout,
    Drawing logical,
    @Nullable Drawing timed,
    Map<Integer, BitSet> pasts) {

  public static PageFigure of(int id, ViolationView view) {
    SpaceTimeLayout layout = view.history.hasMessages() ? new SpaceTimeLayout(view) : null;
    Drawing logical =
        layout == null
            ? TimelineDiagram.draw(view, false)
            : SpaceTimeDiagram.draw(view, layout, true);
    Drawing timed =
        HistoryOrigin.of(view.history).trace()
            ? TraceDiagram.draw(view)
            : view.order.hasTimes() ? TimelineDiagram.draw(view, true) : null;
    return new PageFigure(
        id, view, layout, logical, timed, StepAncestors.of(view.order, view.steps));
  }

  /** Leases and traces are best seen to scale. */
  boolean startsTimed() {
    return timed != null
        && (HistoryOrigin.of(view.history).trace()
            || (view.order.analysis.isTimed()
                && view.holds.stream().anyMatch(any -> any.leaseEnd() != null)));
  }

  String anchor(int step) {
    return "s" + id + "-" + step;
  }

  String css(NarrativeStep step) {
    String topic = step.topic().name().toLowerCase(Locale.ROOT);
    String marked = view.isCulprit(step) ? " marked" : view.isCited(step) ? " cited" : "";
    return "step " + topic + "-step" + marked + (view.isRefusal(step) ? " refusal" : "");
  }

  /** The steps in this one's past, for the script; none for a step that is no event. */
  @Nullable String past(NarrativeStep step) {
    BitSet past = pasts.get(step.number());
    return past == null ? null : PlainValues.json(past.stream().boxed().toList());
  }

  /** The width that the space-time diagram needs to have the steps' text beside it. */
  @Nullable String width() {
    return layout == null
        ? null
        : "--beside:" + (layout.width() + SpaceTimeLayout.TEXT_WIDTH + 52) + "px";
  }

  /** The places of what the step tells, by which the script finds it among all events. */
  String places(NarrativeStep step) {
    return PlainValues.json(
        step.events().isEmpty()
            ? List.of(step.position().place())
            : step.events().stream().map(view.order::place).toList());
  }

  @Nullable String height(int row) {
    return layout == null ? null : "--height:" + layout.height(row) + "px";
  }
}
