package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertCommandTest {
  @TempDir Path folder;

  private Path json(String records) throws IOException {
    return Files.writeString(folder.resolve("h.jsonl"), records);
  }

  private Path converted(Path file, String format) throws IOException {
    Cli cli = Cli.run("convert", file, "--to", format);
    assertThat(cli.status()).as(cli.err()).isEqualTo(ExitStatus.HOLDS);
    return Files.writeString(folder.resolve("converted"), cli.out());
  }

  private static JsonNode check(Path file) {
    return Cli.run("check", file, "--json", "--no-report").json();
  }

  @Test
  void writesEdnAsJepsenDoes() throws IOException {
    Path file =
        json(
            """
            {"process":"b","type":"invoke","f":"write","value":"say \\"é\\"","time":1}
            {"process":"b","type":"info","f":"write","time":5,"error":"timeout"}
            {"process":"b","type":"invoke","f":"read","time":6}
            {"fault":"partition","detail":"cut","time":2,"until":4}
            {"process":0,"type":"invoke","f":"cas","value":[1,2],"time":3}
            {"process":0,"type":"crash","time":7}
            """);
    assertThat(converted(file, "edn"))
        .usingCharset("UTF-8")
        .hasContent(
            """
            {:index 0, :time 1, :type :invoke, :process 1, :f :write, :value "say \\"é\\"", :name "b"}
            {:index 1, :time 2, :type :info, :process :nemesis, :f :start-partition, :value "cut"}
            {:index 2, :time 2, :type :info, :process :nemesis, :f :start-partition, :value "cut"}
            {:index 3, :time 3, :type :invoke, :process 0, :f :cas, :value [1 2]}
            {:index 4, :time 4, :type :info, :process :nemesis, :f :stop-partition, :value nil}
            {:index 5, :time 4, :type :info, :process :nemesis, :f :stop-partition, :value nil}
            {:index 6, :time 5, :type :info, :process 1, :f :write, :value "say \\"é\\"", :error "timeout", :name "b"}
            {:index 7, :time 6, :type :invoke, :process 2, :f :read, :value nil, :name "b"}
            {:index 8, :time 7, :type :info, :process 0, :f :cas, :value [1 2], :error "crashed"}
            """);
  }

  @ParameterizedTest
  @CsvSource({"1, 2, holds", "1, 3, violated", "0, 2, violated"})
  void keepsWhatIsConcurrentInEdn(int reader, int called, String verdict) throws IOException {
    Path file =
        json(
            """
            {"process":0,"type":"invoke","f":"write","value":1,"time":1}
            {"process":0,"type":"ok","f":"write","time":2}
            {"process":%d,"type":"invoke","f":"read","time":%d}
            {"process":%1$d,"type":"ok","f":"read","time":4}
            """
                .formatted(reader, called));
    assertThat(check(file).path("verdict").asText()).isEqualTo(verdict);
    assertThat(check(converted(file, "edn")).path("verdict").asText()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"3, holds", "6, violated"})
  void letsACrashEndAHoldInEdn(int crash, String verdict) throws IOException {
    Path file =
        json(
            """
            {"process":0,"type":"invoke","f":"acquire","time":1}
            {"process":0,"type":"ok","f":"acquire","time":2}
            {"process":0,"type":"crash","time":%d}
            {"process":1,"type":"invoke","f":"acquire","time":4}
            {"process":1,"type":"ok","f":"acquire","time":5}
            """
                .formatted(crash));
    assertThat(check(file).path("verdict").asText()).isEqualTo(verdict);
    assertThat(check(converted(file, "edn")).path("verdict").asText()).isEqualTo(verdict);
  }

  @Test
  void writesVectorsThatOrderTheSamePairsAsTheMessages() throws IOException {
    Path file = folder.resolve("run.jsonl");
    Cli.run("run", "--protocol", "lamport", "--runs", 1, "--no-report", "--history", file);
    JsonNode log = check(converted(file, "shiviz"));
    assertThat(log.path("verdict").asText()).isEqualTo("holds");
    assertThat(log.path("stats")).isEqualTo(check(file).path("stats"));
    assertThat(log.at("/stats/concurrentPairs").asLong()).isPositive();
  }

  @Test
  void keepsOddNamesFromBreakingAShiVizLog() throws IOException {
    Path file =
        json(
            """
            {"process":"a b","type":"send","message":1,"f":"one\\nx {\\"x\\":1}"}
            {"process":"a\\"b","type":"receive","message":1}
            """);
    JsonNode stats = check(converted(file, "shiviz")).path("stats");
    assertThat(stats).isEqualTo(check(file).path("stats"));
  }

  @Test
  void keepsAHoldersNumberInEdnWhenAnotherLockTimesOut() throws IOException {
    Path file =
        json(
            """
            {"process":0,"type":"invoke","f":"acquire","key":"a"}
            {"process":0,"type":"ok","f":"acquire","key":"a"}
            {"process":0,"type":"invoke","f":"acquire","key":"b"}
            {"process":0,"type":"info","f":"acquire","key":"b"}
            {"process":0,"type":"invoke","f":"release","key":"a"}
            {"process":0,"type":"ok","f":"release","key":"a"}
            {"process":1,"type":"invoke","f":"acquire","key":"a"}
            {"process":1,"type":"ok","f":"acquire","key":"a"}
            """);
    assertThat(check(converted(file, "edn")).path("verdict").asText()).isEqualTo("holds");
  }

  @Test
  void refusesEdnOfAHistoryThatMayLackEvents() throws IOException {
    String cut =
        "{\"beforehand\":1}\n{\"process\":0,\"type\":\"invoke\",\"f\":\"read\",\"time\":1}";
    Cli cli = Cli.run("convert", json(cut), "--to", "edn");
    assertThat(cli.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(cli.err()).contains("cut short");
  }

  @Test
  void refusesEdnOfAHistoryWithNoOperations() throws IOException {
    Cli cli = Cli.run("convert", json("{\"process\":0,\"type\":\"local\"}"), "--to", "edn");
    assertThat(cli.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(cli.err()).contains("has no operations");
  }
}
