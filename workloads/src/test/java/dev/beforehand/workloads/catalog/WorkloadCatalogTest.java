package dev.beforehand.workloads.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.workloads.ScriptedCalls;
import dev.beforehand.workloads.linkv.LinKv;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadCatalogTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a add 1; a read [1] | give --workload g-set or set,
          a add 1; a read 1 | give --workload g-counter or pn-counter or counter,
          a broadcast 1; a read [1] | give --workload broadcast or causal-broadcast or total-order-broadcast,
          a echo 1 | give --workload echo,
          a generate 1 | give --workload unique-ids,
          a send 1; a poll 1 | no model for this workload (kafka)
          a txn [[:append 1 2]] | no model for this workload (list-append)
          a push 1 | no built-in model has the operation push
          """)
  void aHistoryThatNamesNoWorkloadIsToldWhichItNeeds(String script, String advice) {
    assertThatThrownBy(() -> Checker.check(ScriptedCalls.of(script).builder.build()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kafka", "txn-rw-register", "txn-list-append"})
  void whatIsNotRunIsRefusedByName(String name) {
    assertThatThrownBy(() -> WorkloadCatalog.find(name))
        .hasMessageContaining("does not run or judge the workload " + name);
  }

  @Test
  void noTwoPropertiesShareAName() {
    assertThat(Checker.builtIn()).extracting(Property::name).doesNotHaveDuplicates();
  }

  @Test
  void linKvTakesTheKeysOutOfMaelstromsValues() {
    ScriptedCalls script = ScriptedCalls.of("a write [7 1]; a cas [7 [1 2]]");
    History history = new LinKv().interpret(script.builder.inRealTimeOrder().build());
    assertThat(history.events()).extracting(Event::key).containsOnly("7");
    assertThat(history.value(2)).isEqualTo(List.of(1L, 2L));
  }
}
