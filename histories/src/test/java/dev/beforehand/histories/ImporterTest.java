package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImporterTest {
  private static final String JSON =
      "{\"process\":0,\"type\":\"invoke\",\"f\":\"write\",\"value\":1}";
  private static final String EDN = "{:process 0 :type :invoke :f :write :value 1}";

  @TempDir Path folder;

  private Path plain(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path zipped(String name, String text) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      out.write(text.getBytes(UTF_8));
    }
    return folder.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        JSON,
        "\uFEFF\n[\n" + JSON + "]",
        EDN,
        "; a comment\n" + EDN,
        "\r\n(#jepsen.history.Op" + EDN + ")",
        "0\t:invoke\t:write\t1",
        "INFO  jepsen.os - setting up\nINFO  jepsen.util - 0 :invoke :write 1"
      })
  void tellsTheFormatFromTheFirstRecord(String text) throws IOException {
    for (Path file : List.of(plain("h.txt", text), zipped("h", text))) {
      assertThat(TestHistories.summaries(Importer.read(file))).containsExactly("0 invoke write 1");
    }
  }

  @Test
  void putsTheOptionBeforeTheExtensionAndThatBeforeTheContent() throws IOException {
    Path file = zipped("h.JSON.gz", EDN);
    assertThatThrownBy(() -> Importer.read(file)).hasMessageStartingWith(file + ":1: ");
    Importer edn = new Importer(HistoryFormat.named("EDN"), null, null, false);
    assertThat(edn.read(List.of(file)).get(0).history().get().size()).isEqualTo(1);
  }

  @Test
  void joinsTheLogsOfSeveralHosts() throws IOException {
    Path a = plain("a.txt", "a {\"a\":1}\nping\n");
    Path b = plain("b.txt", "b {\"a\":1, \"b\":1}\npong\n");
    Importer importer = new Importer(null, null, null, false);
    assertThat(importer.read(List.of(b, a)).get(0).history().get().links())
        .containsExactly(new History.CausalLink(1, 0));
    List<Path> mixed = List.of(a, plain("c.edn", EDN));
    assertThatThrownBy(() -> importer.read(mixed)).hasMessageContaining("cannot be merged");
  }

  @ParameterizedTest
  @ValueSource(strings = {JSON, EDN, "0 :invoke :write 1", "a {\"a\":1}\nping"})
  void refusesAGzipThatWasCutShort(String text) throws IOException {
    byte[] whole = Files.readAllBytes(zipped("h.gz", text));
    for (int length : new int[] {4, whole.length - 12}) {
      Path file = Files.write(folder.resolve("h.gz"), Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Importer.read(file))
          .isInstanceOf(InputException.class)
          .hasMessage(file + ": the gzipped file is cut short");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"h.edn", "h.log"})
  void namesUtf16AsTheCause(String name) throws IOException {
    Path file = Files.write(folder.resolve(name), ("\uFEFF" + EDN).getBytes(UTF_16LE));
    assertThatThrownBy(() -> Importer.read(file)).hasMessageContaining("UTF-16");
  }

  @Test
  void unwrapsIndependentKeys() throws IOException {
    Importer importer = new Importer(null, null, null, true);
    String log = "0 :invoke :cas [7 [1 2]]\n:nemesis :info :start 3\n0 :info :cas :timed-out\n";
    History history = importer.read(List.of(plain("h", log))).get(0).history().get();
    assertThat(TestHistories.summaries(history))
        .containsExactly("0 invoke cas [1,2]", "0 info cas \"timed-out\"");
    assertThat(history.key(0)).isEqualTo("7");
    List<Path> bare = List.of(plain("h", log + "1 :invoke :write 3"));
    assertThatThrownBy(() -> importer.read(bare))
        .hasMessageEndingWith("h:4: with independent keys, a value must be [key value]");
  }

  @Test
  void refusesWhatIsNoHistory() throws IOException {
    Path prose = plain("notes.txt", "nothing to see\n");
    assertThatThrownBy(() -> Importer.read(prose)).hasMessageContaining("no line matches");
    assertThatThrownBy(() -> Importer.read(folder.resolve("x")))
        .hasMessageEndingWith("no such file");
    assertThatThrownBy(() -> Importer.read(folder)).isInstanceOf(InputException.class);
    assertThatThrownBy(() -> new Importer(HistoryFormat.EDN, "a", null, false))
        .hasMessageContaining("shiviz");
  }
}
