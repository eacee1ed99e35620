package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing is lost on the way out: to standard output, to a folder, or in a merge. */
class OutputTest {
  private static final String STALE_READ =
      """
      {:process 0 :type :invoke :f :write :value 1} {:process 0 :type :ok :f :write :value 1}
      {:process 0 :type :invoke :f :write :value 2} {:process 0 :type :ok :f :write :value 2}
      {:process %1$d :type :invoke :f :read} {:process %1$d :type :ok :f :read :value 1}
      """;

  @TempDir Path folder;

  private Path history(String name, int reader) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, STALE_READ.formatted(reader));
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "--help", "convert FILE --to edn", "check FILE --no-report"})
  void aFailedWriteToStandardOutputIsAnError(String command) throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    StringWriter err = new StringWriter();
    String[] words = command.replace("FILE", history("h.edn", 1).toString()).split(" ");

    assertThat(Main.run(words, closed, new PrintWriter(err))).isEqualTo(2);
    assertThat(err.toString()).contains("cannot write to standard output");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run --protocol lamport --runs 1000000000",
        "matrix --runs 1000000000",
        "explore --protocol lamport --nodes 6",
        "bench --protocol lamport",
        "check missing.edn",
        "replay missing.json",
        "merge missing"
      })
  void anUnusableFolderIsRefusedBeforeAnyWork(String command) throws IOException {
    Path file = history("h.edn", 1);
    for (Path out : List.of(file, file.resolve("below"))) {
      Cli cli = Cli.run((Object[]) (command + " --out " + out).split(" "));
      assertThat(cli.status()).isEqualTo(2);
      assertThat(cli.err()).contains("cannot write reports to " + out);
    }
  }

  @Test
  void anUnusablePlaceIsRefusedBeforeAnyWorkForAHistoryAndInJava() throws IOException {
    Path file = history("h.edn", 1);
    assertThat(
            Cli.run(
                    "run",
                    "--protocol",
                    "lamport",
                    "--runs",
                    1_000_000_000,
                    "--no-report",
                    "--history",
                    file.resolve("h.jsonl"))
                .err())
        .contains("cannot write the history");
    assertThatThrownBy(Beforehand.test("lamport").runs(1_000_000_000).reportTo(file)::assertHolds)
        .hasMessageContaining("cannot write reports");
    assertThatThrownBy(Beforehand.test("lamport").nodes(6).reportTo(file)::explore)
        .hasMessageContaining("cannot write reports");
  }

  @Test
  void aVerdictOutlivesItsFolder() {
    Path out = folder.resolve("out");
    Report report =
        Beforehand.test("lamport")
            .faults("reorder")
            .properties("exclusion")
            .shrink(false)
            .reportTo(out)
            .onProgress(done -> block(out))
            .run();

    assertThat(report.page()).isNull();
    assertThatThrownBy(report::assertHolds)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("violated", "cannot write reports");
    assertThatThrownBy(() -> report.assertViolates("exclusion"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("violated", "cannot write reports");
  }

  private static void block(Path folder) {
    try {
      Files.writeString(folder, "in the way");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aVerdictIsPrintedThoughItsReportIsNotWritten() throws IOException {
    Path out = folder.resolve("out");
    Files.createDirectories(out.resolve(".beforehand.lock"));

    Cli cli = Cli.run("check", history("h.edn", 1), "--out", out, "--json");

    assertThat(cli.json().get("verdict").asText()).isEqualTo("violated");
    assertThat(cli.json().has("report")).isFalse();
    assertThat(cli.status()).isEqualTo(2);
    assertThat(cli.err()).contains("cannot write reports");
  }

  @Test
  void aNameThatJavaCouldNotDecodeIsRefused() {
    Cli cli = Cli.run("run", "--protocol", "lamport", "--out", "caf\uFFFD");
    assertThat(cli.status()).isEqualTo(2);
    assertThat(cli.err()).contains("LC_ALL");
  }

  @Test
  void filesOfOneNameEachKeepTheirReport() throws IOException, InterruptedException {
    Path out = folder.resolve("out");
    for (int reader : List.of(1, 2, 1)) {
      Path own = history(reader + "/history.edn", reader).getParent();
      assertThat(
              Cli.fork(folder, "-Duser.dir=" + own, "check", "history.edn", "--out", out).status())
          .isEqualTo(1);
    }
    assertThat(out.resolve("index.html"))
        .content()
        .contains(
            "1/history.edn",
            "2/history.edn",
            "history-linearizable.html",
            "history-linearizable-2.html")
        .doesNotContain("-3.html");
  }

  @Test
  void everyOneOfManyFilesIsInTheIndex() throws IOException {
    List<Object> words =
        new ArrayList<>(List.of("check", "--out", folder.resolve("out"), "--json"));
    for (int i = 1; i <= 20; i++) {
      words.add(history(i + "/history.edn", i));
    }
    List<String> pages =
        Cli.run(words.toArray()).lines().stream()
            .map(line -> Path.of(line.get("report").asText()).getFileName().toString())
            .toList();

    assertThat(pages).hasSize(20).doesNotHaveDuplicates();
    assertThat(folder.resolve("out/index.html")).content().contains(pages);
  }
}
