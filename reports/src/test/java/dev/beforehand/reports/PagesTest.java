package dev.beforehand.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PagesTest {
  private static final int TWO_MEGABYTES = 2_000_000;

  @Test
  void cropsAMillionEventsAroundTheWitness() {
    Story story = Samples.story(Samples.ring(166_667, 166_667), "exclusion");
    String page = Pages.story(story);
    assertThat(page.getBytes(UTF_8).length).isLessThan(TWO_MEGABYTES);
    assertThat(page)
        .containsPattern("Cropped to \\d\\d of 1,000,002 events")
        .contains("events left out", "no chain of messages leads from");
    Scene scene = new Account(story).first;
    assertThat(scene.excerpt.events).containsAll(scene.proof.culprits);
  }

  @Test
  void showsAFewOfTenThousandViolationsAndCountsTheRest() {
    String page = Pages.story(Samples.story(Samples.ring(20_001, 2), "exclusion"));
    assertThat(page.getBytes(UTF_8).length).isLessThan(TWO_MEGABYTES);
    assertThat(page).contains("This history has 10,000 violations", "9,995 more are only counted");
    assertThat(page.split("<section class=\"figure\">", -1)).hasSize(1 + 5);
  }

  @Test
  void hugeNamesAndValuesDoNotSwellThePage() {
    String huge = "x".repeat(1_000_000);
    String history =
        Samples.REORDER
            .replace("P1", huge)
            .replace("\"f\":\"ACK\"", "\"f\":\"ACK\",\"value\":\"" + huge + "\"");
    assertThat(Pages.story(Samples.story(history, "exclusion")).length()).isLessThan(200_000);
  }

  @Test
  void aSearchThatFoundNothingSaysWhatItTried() {
    Coverage coverage = new Coverage(3000, 500_000, 27_000, 3, Map.of("pause", 12L));
    Setting setting =
        new Setting("lamport", Map.of(), Expectation.UNSTATED, List.of(), null, Map.of(), coverage);
    String page = Pages.story(new Story(Checker.check(Samples.ring(4, 100)), null, setting));
    assertThat(page)
        .contains("No violation was found in 3,000 runs", "pause (12 times)")
        .contains("up to 3 processes waiting at once", "Space-time diagram")
        .doesNotContain("Why this is a violation");
  }

  @Test
  void aLocksTimelineHasItsLeasesFaultsAndLatencies() {
    Account account = new Account(Samples.story(Samples.stall(false), "within-lease"));
    assertThat(Timeline.draw(account.first, true).symbols())
        .contains(Symbol.HOLD, Symbol.OTHER_HOLDS, Symbol.LEASE, Symbol.FAULT, Symbol.BOTH);
    assertThat(LatencyPlot.of(account).orElseThrow().symbols())
        .containsExactly(Symbol.FAULT, Symbol.GRANTED);
  }

  @Test
  void aProcessActsOnlyAfterItsPauseHasEnded() {
    History history = Samples.stall(false);
    Chronicle chronicle = new Account(Samples.story(history, "within-lease")).chronicle;
    int staleWrite = history.size() - 3;
    assertThat(Spell.of(chronicle).get(0).last().place())
        .isEqualTo(chronicle.place(staleWrite) - 0.5);
  }

  @Test
  void aFaultShadesOnlyWhomItStruck() {
    Scene scene = new Account(Samples.story(Samples.ring(100, 100), "exclusion")).first;
    Moment start = scene.chronicle.of(0);
    Function<String, List<Integer>> lanes =
        victim ->
            scene.lanes(
                new Spell(
                    new AppliedFault("pause", List.of(victim), null, null, null, ""), start, null));
    assertThat(scene.excerpt.lanes).containsExactly("P1", "P2");
    assertThat(lanes.apply("P2")).containsExactly(1);
    assertThat(lanes.apply("P5")).isEmpty();
    assertThat(lanes.apply("the server")).containsExactly(0, 1);
  }

  @Test
  void theNemesisIsABandFromItsStartToItsStop() {
    List<String> lines = new ArrayList<>(Samples.STALE_READ.lines().toList());
    String nemesis = "{\"process\":\"nemesis\",\"type\":\"info\",\"f\":\"%s\"}\n".repeat(2);
    lines.add(4, nemesis.formatted("stop", "stop"));
    lines.add(2, nemesis.formatted("start", "start"));
    Scene scene =
        new Account(Samples.story(JsonReader.parse(String.join("\n", lines)), "linearizable"))
            .first;
    assertThat(scene.spells)
        .singleElement()
        .satisfies(spell -> assertThat(spell.from().place()).isEqualTo(1.5))
        .satisfies(spell -> assertThat(spell.last().place()).isEqualTo(3.5));
    assertThat(Timeline.draw(scene, false).symbols()).contains(Symbol.FAULT, Symbol.STUCK);
  }
}
