package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
  private static final Event EVENT = Event.of("a", EventType.LOCAL).f("work").build();

  @TempDir Path folder;

  @Test
  void theFileCanBeReadAtAnyTimeAndSaysHowItEnded() throws IOException {
    Path file = folder.resolve("h.jsonl");
    try (Recorder recorder = Recorder.to(file, "progress")) {
      recorder.record(EVENT);
      assertThat(JsonReader.read(file).events()).containsExactly(EVENT);
      assertThat(JsonReader.read(file).ending()).isEqualTo(Ending.CUT_SHORT);
      recorder.close(Ending.SETTLED);
      assertThatThrownBy(() -> recorder.record(EVENT)).hasMessageContaining("closed");
    }
    assertThat(JsonReader.read(file).ending()).isEqualTo(Ending.SETTLED);
    assertThat(JsonReader.read(file).header().properties()).containsExactly("progress");
  }

  @Test
  void anInterruptedThreadDoesNotEndTheHistory() throws IOException {
    Path file = folder.resolve("h.jsonl");
    try (Recorder recorder = Recorder.to(file)) {
      Thread.currentThread().interrupt();
      try {
        recorder.record(EVENT);
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }
      recorder.record(EVENT);
    }
    assertThat(JsonReader.read(file).size()).isEqualTo(2);
    assertThat(JsonReader.read(file).ending()).isEqualTo(Ending.UNSETTLED);
  }

  @Test
  void anExistingFileIsKept() throws IOException {
    Path file = Files.writeString(folder.resolve("h.jsonl"), "yesterday");
    assertThatThrownBy(() -> Recorder.to(file)).isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file).hasContent("yesterday");
  }

  @Test
  void aValueThatCannotBeReadLeavesNoHalfEvent() throws IOException {
    List<Integer> live = new ArrayList<>(List.of(1, 2));
    Event stale = Event.of("a", EventType.LOCAL).value(live.subList(0, 1)).build();
    live.clear();
    Path file = folder.resolve("h.jsonl");
    try (Recorder recorder = Recorder.to(file)) {
      recorder.record(EVENT);
      assertThatThrownBy(() -> recorder.record(stale))
          .isInstanceOf(ConcurrentModificationException.class);
    }
    assertThat(JsonReader.read(file).events()).containsExactly(EVENT);
    assertThat(JsonReader.read(file).ending()).isEqualTo(Ending.CUT_SHORT);
  }

  @Test
  void aFailedWriteLeavesTheHistoryCutShort() throws IOException {
    AtomicBoolean full = new AtomicBoolean();
    ByteArrayOutputStream disk =
        new ByteArrayOutputStream() {
          @Override
          public void flush() throws IOException {
            if (full.getAndSet(false)) {
              throw new IOException("no space left");
            }
          }
        };
    try (Recorder recorder = new Recorder(disk, Header.NONE)) {
      full.set(true);
      assertThatThrownBy(() -> recorder.record(EVENT)).hasMessageContaining("no space left");
    }
    assertThat(JsonReader.parse(disk.toString(UTF_8)).ending()).isEqualTo(Ending.CUT_SHORT);
  }
}
