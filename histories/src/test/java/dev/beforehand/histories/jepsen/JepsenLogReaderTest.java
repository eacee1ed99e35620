package dev.beforehand.histories.jepsen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.TestHistories;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JepsenLogReaderTest {
  private static final String UNFILTERED =
      """
      INFO  jepsen.core - Running test: etcd
      INFO  jepsen.util - 0\t:invoke\t:write\t4
      INFO  jepsen.util - :nemesis\t:info\t:start\tnil
      INFO  jepsen.util - :nemesis\t:info\t:start\t"Cut off {:n1 #{:n2}}"
      WARN  jepsen.core - Process 0 indeterminate
      INFO  jepsen.util - 0\t:info\t:write\t4\tindeterminate: [timed out
      INFO  jepsen.core - Run complete, writing
      0\t:invoke\t:write\t4
      """;

  private static History read(String text) {
    return TestHistories.read(JepsenLogReader::read, TestHistories.bytes(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\uFEFF",
        "INFO  jepsen.util - ",
        "INFO [2020-01-02 03:04:05,006] jepsen worker 3 - jepsen.util ",
        "2020-01-02 03:04:05,006{GMT}\tINFO\t[jepsen worker 3] jepsen.print: "
      })
  void readsEachLoggersLines(String prefix) {
    String text = prefix + "3\t:invoke\t:cas\t[1 2]\r\n\r\n" + prefix + "3   :fail :cas  [1 2]";
    assertThat(TestHistories.summaries(read(text)))
        .containsExactly("3 invoke cas [1,2]", "3 fail cas [1,2]");
  }

  @Test
  void leavesOutSetUpAndTheClosingAnalysis() {
    History history = read(UNFILTERED);
    assertThat(TestHistories.summaries(history))
        .containsExactly("0 invoke write 4", "0 info write 4");
    assertThat(history.location(1)).isEqualTo("h:6");
    assertThat(history.event(1).extra()).isEqualTo(Map.of("error", "indeterminate: [timed out"));
    assertThat(history.faults()).hasSize(1);
  }

  @Test
  void passesOverTheLaterLinesOfAnError() {
    String text =
        """
        0\t:invoke\t:write\t1
        0\t:fail\t:write\t1\tERROR: deadlock detected
          Hint: try again
        0\t:invoke\t:read\tnil
        """;
    assertThat(TestHistories.summaries(read(text)))
        .containsExactly("0 invoke write 1", "0 fail write 1", "0 invoke read null");
    assertThatThrownBy(() -> read(text + "Killed")).hasMessageStartingWith("h:5: expected");
  }

  @Test
  void refusesTwoRunsInOneLog() {
    assertThatThrownBy(() -> read(UNFILTERED + UNFILTERED))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("h:10: a second run begins here");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 :ok :read [1 | h:2: the text ends before the closing ]
          0 :ok :read | h:2: this ok does not say what it read
          0 :done :read 1 | h:2: unknown type :done
          Killed | h:2: expected an operation
          """)
  void namesTheLineOfBadInput(String line, String message) {
    assertThatThrownBy(() -> read("0 :invoke :read nil\n" + line))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void refusesALogWithNoOperation() {
    assertThatThrownBy(() -> read("INFO  jepsen.core - Running test\n"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("no line is an operation");
  }
}
