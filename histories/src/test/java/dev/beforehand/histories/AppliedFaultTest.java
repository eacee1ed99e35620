package dev.beforehand.histories;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppliedFaultTest {
  @ParameterizedTest
  @CsvSource({"loss, LOSS", "Restart, RESTART", "nemesis, OTHER", "disk-full, OTHER"})
  void aFaultKeepsItsNameAndHasAType(String name, AppliedFaultType type) {
    AppliedFault fault = JsonReader.parse("{\"fault\":\"" + name + "\"}").faults().get(0).fault();
    assertThat(fault.kind()).isEqualTo(name);
    assertThat(fault.type()).isEqualTo(type);
  }
}
