package dev.beforehand.workloads.uniqueids;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class UniqueTest {

  private final List<Event> events = new ArrayList<>();

  private void generate(int process, EventType outcome, Object id) {
    events.add(Event.of("P" + process, EventType.INVOKE).f("generate").build());
    events.add(Event.of("P" + process, outcome).f("generate").value(id).build());
  }

  private Finding finding() {
    return Checker.check(History.of(events), "unique").findings().get("unique");
  }

  @Test
  void idsAreComparedByContentAndBothAreMarked() {
    generate(0, EventType.OK, Map.of("parts", new int[] {1, 2}));
    generate(1, EventType.OK, "other");
    generate(2, EventType.OK, Map.of("parts", List.of(1L, 2L)));
    assertThat(finding().summary()).isEqualTo("the id {\"parts\":[1,2]} was given out twice");
    assertThat(finding().violations().get(0).witness().culprits()).containsExactly(1, 5);
  }

  @Test
  void anOkWithoutAnIdIsBadInputAndNoDuplicate() {
    generate(0, EventType.OK, null);
    generate(1, EventType.OK, null);
    assertThatThrownBy(this::finding)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("needs the id");
  }

  @Property(tries = 300, seed = "1")
  void agreesWithComparingEveryPair(
      @ForAll @Size(min = 1, max = 8) List<@IntRange(max = 35) Integer> calls) {
    events.clear();
    List<Integer> given = new ArrayList<>();
    for (int call : calls) {
      EventType outcome = List.of(EventType.OK, EventType.FAIL, EventType.INFO).get(call % 4 % 3);
      generate(call % 3, outcome, call / 4);
      if (outcome == EventType.OK) {
        given.add(call / 4);
      }
    }
    boolean twice = given.stream().anyMatch(id -> given.indexOf(id) != given.lastIndexOf(id));
    assertThat(finding().verdict())
        .isEqualTo(twice ? Verdict.VIOLATED : given.size() < 2 ? Verdict.UNKNOWN : Verdict.HOLDS);
  }
}
