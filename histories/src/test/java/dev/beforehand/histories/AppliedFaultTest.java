package dev.beforehand.histories;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppliedFaultTest {
  @ParameterizedTest
  @CsvSource({
    "loss, loss",
    "Restart, restart",
    "PAUSE, pause",
    "crash, crash",
    "nemesis,",
    "disk-full,"
  })
  void aFaultKeepsItsNameAndIsKnownInAnyLetterCase(String name, String meaning) {
    AppliedFault fault = JsonReader.parse("{\"fault\":\"" + name + "\"}").faults().get(0).fault();

    assertThat(fault.kind()).isEqualTo(name);
    assertThat(fault.isLoss()).isEqualTo("loss".equals(meaning));
    assertThat(fault.isPause()).isEqualTo("pause".equals(meaning));
    assertThat(fault.isCrash()).isEqualTo("crash".equals(meaning));
    assertThat(fault.isRestart()).isEqualTo("restart".equals(meaning));
  }
}
