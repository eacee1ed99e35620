package dev.beforehand.workloads.echo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.jepsen.EdnReader;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamePayloadTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "a" | "a" | OK | HOLDS
          "a" | {:type "echo_ok", :echo "a"} | OK | HOLDS
          {:echo 1} | {:echo 1} | OK | HOLDS
          "a" | "A" | OK | VIOLATED
          "a" | nil | OK | VIOLATED
          "a" | {:type "echo_ok", :echo "b"} | OK | VIOLATED
          "a" | nil | INFO | UNKNOWN
          """)
  void onlyTheSamePayloadIsAnEcho(String sent, String answer, EventType outcome, Verdict verdict) {
    History history =
        History.of(
            List.of(
                Event.of("a", EventType.INVOKE).f("echo").value(EdnReader.value(sent)).build(),
                Event.of("a", outcome).f("echo").value(EdnReader.value(answer)).build()));
    assertThat(Checker.check(history, "same-payload").verdict()).isEqualTo(verdict);
  }
}
