package dev.beforehand.histories.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlainValuesTest {
  private record Vote(
      int round, Set<String> voters, Map<Integer, Stamp> stamps, Optional<EventType> type) {}

  @Test
  void sortsWhatHasNoOrderOfItsOwn() {
    Vote vote =
        new Vote(
            1,
            Set.of("c", "a", "b"),
            Map.of(2, new Stamp.Hybrid(1, 2), 1, new Stamp.Scalar(4)),
            Optional.of(EventType.OK));
    assertThat(PlainValues.json(vote))
        .isEqualTo(
            "{\"round\":1,\"voters\":[\"a\",\"b\",\"c\"],\"stamps\":{\"1\":4,\"2\":[1,2]},\"type\":\"OK\"}");
  }

  @Test
  void stopsAtACycle() {
    List<Object> list = new ArrayList<>();
    list.add(new Object[] {list});
    assertThat(PlainValues.json(list)).isEqualTo("[[\"...\"]]");
  }

  @Test
  void durationsNeedAUnit() {
    assertThat(Durations.parse("1.5 MS")).isEqualTo(1_500_000);
    assertThat(Durations.format(1_250_000)).isEqualTo("1.25 ms");
    assertThatThrownBy(() -> Durations.parse("30")).hasMessageContaining("such as");
  }
}
