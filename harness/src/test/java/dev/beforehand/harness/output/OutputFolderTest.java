package dev.beforehand.harness.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.output.OutputFolder.Content;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFolderTest {
  @TempDir Path out;

  private Path write(String owner, String stem, String text) {
    return new OutputFolder(out).write(owner, stem, ".html", Content.of(() -> text));
  }

  @Test
  void replacesOnlyWhatTheSameOwnerWrote() {
    Path first = write("a", "page", "1");
    assertThat(write("b", "page", "2")).hasFileName("page-2.html");
    assertThat(write("a", "page", "3")).isEqualTo(first).hasContent("3");
  }

  @Test
  void neverTouchesAFileThatSomeoneElseWroteOrChanged() throws IOException {
    Path theirs = Files.writeString(out.resolve("index.html"), "theirs");
    Path edited = Files.writeString(write("a", "page", "ours"), "edited");
    Files.createSymbolicLink(out.resolve("link.html"), out.resolve("missing"));

    assertThat(Beforehand.test("lamport").runs(1).reportTo(out).run().index())
        .hasFileName("index-2.html");
    assertThat(write("a", "page", "new")).hasFileName("page-2.html");
    assertThat(write("a", "link", "new")).hasFileName("link-2.html");
    assertThat(theirs).hasContent("theirs");
    assertThat(edited).hasContent("edited");
  }

  @Test
  void aWriteThatFailsHalfWayLeavesTheEarlierFileAndNoOther() {
    Path page = write("a", "page", "whole");
    Content fillsTheDisk =
        to -> {
          to.write(new byte[100_000]);
          throw new IOException("No space left on device");
        };

    for (String stem : List.of("page", "other")) {
      assertThatThrownBy(() -> new OutputFolder(out).write("a", stem, ".html", fillsTheDisk))
          .hasMessageContaining("No space left");
    }
    assertThat(page).hasContent("whole");
    assertThat(out).isDirectoryNotContaining("glob:**{other,.part}*");
  }

  @Test
  void aBatchKeepsWhatOthersWroteMeanwhile() throws IOException {
    OutputFolder batch = OutputFolder.batched(out);
    batch.write("a", "page", ".html", Content.of(() -> "a"));
    write("b", "page", "b");
    batch.write("c", "page", ".html", Content.of(() -> "c"));
    batch.commit();

    assertThat(LedgerFile.read(out).files())
        .containsOnlyKeys("page.html", "page-2.html", "page-3.html");
    assertThat(out.resolve("page-2.html")).hasContent("b");
  }

  @Test
  void theFilesOfOneReportShareANameThoughWritersTakeTurns() {
    OutputFolder first = OutputFolder.batched(out);
    OutputFolder second = OutputFolder.batched(out);
    Content any = Content.of(() -> "text");

    assertThat(first.write("a", "run", ".jsonl", any)).hasFileName("run.jsonl");
    for (String extension : List.of(".html", OutputFolder.UNSHRUNK, ".json", ".jsonl")) {
      assertThat(second.write("b", "run", extension, any)).hasFileName("run-2" + extension);
    }
    assertThat(first.write("a", "run", ".html", any)).hasFileName("run.html");
  }

  @Test
  void aSignalLeavesNoDraft() throws IOException, InterruptedException {
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                EndlessWriter.class.getName(),
                out.resolve("page.html").toString())
            .start();
    try {
      assertThat(writer.inputReader().readLine()).isEqualTo("writing");
      assertThat(out).isDirectoryContaining("glob:**.part");
      writer.toHandle().destroy();
      writer.waitFor();
    } finally {
      writer.destroyForcibly();
    }
    assertThat(out).isEmptyDirectory();
  }

  /** Begins a file, and never finishes it. */
  static final class EndlessWriter {
    public static void main(String[] args) throws IOException {
      AtomicFiles.write(
          Path.of(args[0]),
          to -> {
            System.out.println("writing");
            System.in.transferTo(to);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../../escape", "/etc/x", "..", "", "C:\\x", "-rf", "名前", "a\0b"})
  void noNameLeadsOutOfTheFolder(String stem) {
    Path file = write("a", stem, "text");
    assertThat(file.getParent()).isEqualTo(out);
    assertThat(file.getFileName().toString()).matches("\\w[\\w-]*\\.html");
    assertThat(write("a", stem.repeat(200), "text")).hasParent(out);
  }
}
