package dev.beforehand.reports;

import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A scene as a page shows it.
 *
 * @param id tells it from the page's other figures
 * @param grid of the space-time diagram; none where the history has no messages
 * @param logical the space-time diagram, or else the timeline by order of events
 * @param timed the timeline by real time, if the history has times
 * @param pasts by step number
 */
record Figure(
    int id,
    Scene scene,
    @Nullable Grid grid,
    Drawing logical,
    @Nullable Drawing timed,
    Map<Integer, BitSet> pasts) {

  static Figure of(int id, Scene scene) {
    Grid grid = scene.history.hasMessages() ? new Grid(scene) : null;
    return new Figure(
        id,
        scene,
        grid,
        grid == null ? Timeline.draw(scene, false) : SpaceTime.draw(scene, grid, true),
        scene.chronicle.hasTimes() ? Timeline.draw(scene, true) : null,
        Precedence.of(scene.chronicle, scene.steps));
  }

  /** Leases are best seen to scale. */
  boolean startsTimed() {
    return timed != null
        && scene.chronicle.analysis.isTimed()
        && scene.tenures.stream().anyMatch(any -> any.lease() != null);
  }

  String anchor(int step) {
    return "s" + id + "-" + step;
  }

  String css(Step step) {
    return "step "
        + step.kind().name().toLowerCase(Locale.ROOT)
        + "-step"
        + (scene.isCulprit(step) ? " marked" : "")
        + (scene.isRefusal(step) ? " refusal" : "");
  }

  /** The steps in this one's past, for the script; none for a step that is no event. */
  @Nullable String past(Step step) {
    BitSet past = pasts.get(step.number());
    return past == null
        ? null
        : past.stream().mapToObj(Integer::toString).collect(Collectors.joining(",", "[", "]"));
  }

  @Nullable String height(int row) {
    return grid == null ? null : "--height:" + grid.height(row) + "px";
  }
}
