package dev.beforehand.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.History;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a cropped diagram shows of the part that it leaves out. */
class SpaceTimeTest {
  private static final String IDLING = "{\"process\":\"P0\",\"type\":\"local\"}\n".repeat(200);

  /** P3's stamp is too small. Meanwhile P0 writes to P1 and P2, whose lanes are idle. */
  private static final String ENDING =
      """
      {"process":"P0","type":"send","message":"m1","to":["P2"],"clock":2}
      {"process":"P0","type":"send","message":"m2","to":["P1"],"clock":3}
      {"process":"P3","type":"receive","message":"m3","clock":1}
      """;

  private static Scene scene(String before, String after) {
    String history =
        before
            + IDLING
            + "{\"process\":\"P0\",\"type\":\"send\",\"message\":\"m3\",\"clock\":1}\n"
            + ENDING
            + after;
    return new Account(Samples.story(history, "clock-condition")).first;
  }

  private static Drawing draw(Scene scene) {
    return SpaceTime.draw(scene, new Grid(scene), false);
  }

  @Test
  void aProcessThatCrashedEarlierIsDown() {
    Scene scene = scene("{\"process\":\"P1\",\"type\":\"crash\"}\n", "");
    assertThat(scene.excerpt.shows(0)).isFalse();
    assertThat(draw(scene).symbols()).contains(Symbol.DOWN);
  }

  @Test
  void aProcessThatAskedEarlierStillWaits() {
    Scene scene = scene("{\"process\":\"P1\",\"type\":\"invoke\",\"f\":\"acquire\"}\n", "");
    assertThat(scene.excerpt.shows(0)).isFalse();
    assertThat(draw(scene).symbols()).contains(Symbol.PENDING);
  }

  @Test
  void aMessageThatLeavesThePictureEndsByItsReceiver() {
    Scene scene = scene("", "{\"process\":\"P2\",\"type\":\"receive\",\"message\":\"m1\"}\n");
    Grid grid = new Grid(scene);
    List<Double> ends =
        draw(scene).marks().stream()
            .filter(mark -> mark.css().equals(Symbol.CROPPED.css()))
            .map(mark -> Double.valueOf(mark.path().replaceAll(".*L| .*", "")))
            .toList();
    assertThat(ends).hasSize(1);
    assertThat(ends.get(0)).isBetween((grid.x("P1") + grid.x("P2")) / 2, grid.x("P2"));
  }

  @Test
  void aRunThatHoldsShowsWholeMessages() {
    History history = RandomRun.of(1, RandomRun.names(8), 400, true, true);
    Scene scene = new Account(new Story(Checker.check(history), null, Setting.of(""))).first;
    assertThat(scene.excerpt.isWhole()).isFalse();
    assertThat(scene.flights)
        .filteredOn(
            flight -> scene.excerpt.shows(flight.send()) && scene.excerpt.shows(flight.receipt()))
        .hasSizeGreaterThan(15);
  }
}
