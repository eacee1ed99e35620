package dev.beforehand.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearizabilityCommandTest {
  private static final String LOST_WRITE =
      """
      0 :invoke :write 1
      0 :ok :write 1
      1 :invoke :read nil
      1 :ok :read nil
      """;

  @TempDir Path folder;

  /** The example of docs/linearizability.md. */
  public static final class Counter implements Model<Long, Counter.Action> {
    public record Action(boolean reads, Long number) {}

    @Override
    public Long initial() {
      return 0L;
    }

    @Override
    public Action action(Call call) {
      return switch (call.f()) {
        case "add" -> new Action(false, (Long) call.argument());
        case "read" -> new Action(true, (Long) call.result());
        default -> throw new IllegalArgumentException("a counter has add and read");
      };
    }

    @Override
    public Long step(Long count, Action action) {
      if (action.reads()) {
        return count.equals(action.number()) ? count : null;
      }
      return count + action.number();
    }

    @Override
    public boolean isRead(Action action) {
      return action.reads();
    }
  }

  private Cli check(String log, String options) throws IOException {
    Path file = Files.writeString(folder.resolve("history.txt"), log);
    Stream<Object> fixed = Stream.of("check", file, "--json", "--out", folder.resolve("out"));
    Stream<String> more = Arrays.stream(options.split(" ")).filter(word -> !word.isEmpty());
    return Cli.run(Stream.concat(fixed, more).toArray());
  }

  @Test
  void namesTheModelThePlacesAndTheReport() throws IOException {
    Cli cli = check(LOST_WRITE, "");
    assertThat(cli.status()).isEqualTo(ExitStatus.VIOLATED);
    JsonNode result = cli.json();
    assertThat(result.path("model").asText()).isEqualTo("register");
    assertThat(result.at("/violations/0/locations/1").asText()).endsWith("history.txt:4");
    assertThat(Path.of(result.path("report").asText()))
        .content(UTF_8)
        .contains("a read would return 1, not nil");
  }

  @Test
  void readsAGzippedHistoryFromStandardInput() throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(LOST_WRITE.getBytes(UTF_8));
    }
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(zipped.toByteArray()));
    try {
      assertThat(Cli.run("check", "-", "--no-report").status()).isEqualTo(ExitStatus.VIOLATED);
    } finally {
      System.setIn(before);
    }
  }

  @Test
  void takesAnInitialValueAndIndependentKeys() throws IOException {
    String log = "0 :invoke :write [:a 1]\n0 :ok :write [:a 1]\n0 :invoke :read [:b nil]\n";
    log += "0 :ok :read [:b 0]\n";
    assertThat(check(log, "").err()).contains("give --independent");
    assertThat(check(log, "--independent").status()).isEqualTo(ExitStatus.UNKNOWN);
    assertThat(check(log, "--independent --initial nil").status()).isEqualTo(ExitStatus.VIOLATED);
    assertThat(check(log, "--independent --initial 0").status()).isEqualTo(ExitStatus.HOLDS);
  }

  @Test
  void takesIndependentKeysForSeparateLocksInEveryProperty() throws IOException {
    String held = "0 :invoke :acquire [1 nil]\n0 :ok :acquire [1 nil]\n";
    String more = "%d :invoke :acquire [%d nil]\n%1$d :ok :acquire [%2$d nil]\n";
    assertThat(check(held + more.formatted(0, 2) + more.formatted(1, 3), "--independent").out())
        .contains("{\"exclusion\":\"holds\",\"linearizable\":\"holds\"}");
    assertThat(check(held + more.formatted(1, 1), "--independent").out())
        .contains("{\"exclusion\":\"violated\",\"linearizable\":\"violated\"}");
  }

  @Test
  void runsAUsersModel() throws IOException {
    String model = "--model " + Counter.class.getCanonicalName();
    String log = "0 :invoke :add 2\n1 :invoke :add 3\n1 :ok :add 3\n1 :invoke :read nil\n";
    assertThat(check(log + "1 :ok :read 5", model).status()).isEqualTo(ExitStatus.HOLDS);
    assertThat(check(log + "1 :ok :read 2", model).json().at("/violations/0/summary").asText())
        .contains("does not fit model Counter: the state is 3");
    assertThat(check(LOST_WRITE, model).err()).contains(":1: model Counter: a counter has add");
    Cli thrown = check("0 :invoke :add :two", model);
    assertThat(thrown.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(thrown.err()).contains("model Counter threw java.lang.ClassCastException");
  }

  @ParameterizedTest
  @CsvSource({"--memory-limit 2MB, memory limit of 2 MB", "--time-limit 5ms, time limit of 5 ms"})
  void stillWritesTheReportPastTheBudget(String option, String limit) throws IOException {
    StringBuilder log = new StringBuilder();
    for (int process = 1; process <= 40; process++) {
      log.append("%d :invoke :txn [[:write %<d 1]]\n".formatted(process));
    }
    Cli cli = check(log + "0 :invoke :txn [[:read 0 nil]]\n0 :ok :txn [[:read 0 1]]", option);
    assertThat(cli.status()).isEqualTo(ExitStatus.UNKNOWN);
    assertThat(cli.json().at("/reasons/linearizable").asText()).contains(limit, "history.txt:42");
    assertThat(Path.of(cli.json().path("report").asText())).content(UTF_8).contains(limit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          0 :ok :read 1 | `` | history.txt:1: this ok of read has no invocation
          0 :ok :read [1 1] | --independent | this ok of read has no invocation
          0 :invoke :pop nil | `` | history.txt:1: there is no model for this workload
          0 :invoke :cas [1 2] | --model register | history.txt:1: model register: unknown operation
          started | `` | no line matches the pattern
          started | --format jepsen-log | no line is an operation
          0 :invoke :read nil | --format yaml | unknown format 'yaml'
          0 :invoke :read nil | --model queue | unknown model 'queue'
          0 :invoke :read nil | --model java.lang.String | does not implement
          0 :invoke :read nil | --initial [1 | is not one EDN value
          0 :invoke :read nil | --memory-limit lots | is not a size
          """)
  void refusesBadInput(String log, String options, String message) throws IOException {
    Cli cli = check(log, options);
    assertThat(cli.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(cli.out()).isEmpty();
    assertThat(cli.err()).contains(message).hasLineCount(1);
  }
}
