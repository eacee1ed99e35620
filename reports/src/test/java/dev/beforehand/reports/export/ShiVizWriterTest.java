package dev.beforehand.reports.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Analysis;
import dev.beforehand.histories.JsonReader;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShiVizWriterTest {
  @Test
  void anEventsTextIsTheSameWhateverItsProcessIsCalled() {
    for (String name : List.of("P0", "7", "w".repeat(100))) {
      String history = "{\"process\":\"" + name + "\",\"type\":\"invoke\",\"f\":\"acquire\"}";
      StringBuilder log = new StringBuilder();
      ShiVizWriter.write(new Analysis(JsonReader.parse(history)), log::append);
      assertThat(log.toString()).endsWith("}\ncall of acquire\n");
    }
  }
}
