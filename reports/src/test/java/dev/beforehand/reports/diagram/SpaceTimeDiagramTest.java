package dev.beforehand.reports.diagram;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.History;
import dev.beforehand.reports.RandomHistories;
import dev.beforehand.reports.SampleHistories;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.svg.Drawing;
import dev.beforehand.reports.svg.LegendSymbol;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a cropped diagram shows of the part that it leaves out. */
class SpaceTimeDiagramTest {
  private static final String IDLING = "{\"process\":\"P0\",\"type\":\"local\"}\n".repeat(200);

  /** P3's stamp is too small. Before that, P0 writes to P1 and P2, whose lanes are idle. */
  private static final String ENDING =
      """
      {"process":"P0","type":"send","message":"m1","to":["P2"],"clock":2}
      {"process":"P0","type":"send","message":"m2","to":["P1"],"clock":3}
      {"process":"P0","type":"send","message":"m3","clock":4}
      {"process":"P3","type":"receive","message":"m3","clock":1}
      """;

  private static ViolationView view(String before, String after) {
    String history = before + IDLING + ENDING + after;
    return new StoryView(SampleHistories.story(history, "clock-condition")).mainView;
  }

  private static Drawing draw(ViolationView view) {
    return SpaceTimeDiagram.draw(view, new SpaceTimeLayout(view), false);
  }

  @Test
  void aProcessThatCrashedEarlierIsDown() {
    ViolationView view = view("{\"process\":\"P1\",\"type\":\"crash\"}\n", "");
    assertThat(view.excerpt.shows(0)).isFalse();
    assertThat(draw(view).symbols()).contains(LegendSymbol.DOWN);
  }

  @Test
  void aProcessThatAskedEarlierStillWaits() {
    ViolationView view = view("{\"process\":\"P1\",\"type\":\"invoke\",\"f\":\"acquire\"}\n", "");
    assertThat(view.excerpt.shows(0)).isFalse();
    assertThat(draw(view).symbols()).contains(LegendSymbol.PENDING);
  }

  @Test
  void aMessageThatLeavesThePictureEndsByItsReceiver() {
    ViolationView view = view("", "{\"process\":\"P2\",\"type\":\"receive\",\"message\":\"m1\"}\n");
    SpaceTimeLayout layout = new SpaceTimeLayout(view);
    List<Double> ends =
        draw(view).marks().stream()
            .filter(mark -> mark.css().equals(LegendSymbol.CROPPED.css()))
            .map(mark -> Double.valueOf(mark.path().replaceAll(".*L| .*", "")))
            .toList();
    assertThat(ends).hasSize(1);
    assertThat(ends.get(0)).isBetween((layout.x("P1") + layout.x("P2")) / 2, layout.x("P2"));
  }

  @Test
  void aRunThatHoldsShowsWholeMessages() {
    History history = RandomHistories.of(1, RandomHistories.names(8), 400, true, true);
    ViolationView view =
        new StoryView(new Story(Checker.check(history), null, SampleHistories.titled(""))).mainView;
    assertThat(view.excerpt.isWhole()).isFalse();
    assertThat(view.messages)
        .filteredOn(
            trace -> view.excerpt.shows(trace.send()) && view.excerpt.shows(trace.receipt()))
        .hasSizeGreaterThan(15);
  }
}
