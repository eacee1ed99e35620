package com.example.lock;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.Recorder;
import dev.beforehand.impl.clocks.HybridClock;
import dev.beforehand.impl.clocks.Postmark;
import dev.beforehand.impl.clocks.ProcessClock;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
  @Test
  void anApplicationRecordsItsOwnHistory(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("shop.jsonl");
    try (Recorder recorder = Recorder.to(file)) {
      ProcessClock shop = new ProcessClock("shop", new HybridClock(), recorder);
      ProcessClock bank = new ProcessClock("bank", new HybridClock(), recorder);

      String header = shop.send("CHARGE").toString(); // travels with the message
      bank.receive(Postmark.parse(header));
      bank.local("booked");
    }
    assertEquals(Verdict.HOLDS, Checker.check(JsonReader.read(file)).verdict());
  }
}
