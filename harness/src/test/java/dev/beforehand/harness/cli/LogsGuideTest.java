package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the guide to logs and traces, which must print what it shows. */
class LogsGuideTest {
  private static final Path ROOT = Path.of(System.getProperty("beforehand.root"));
  private static final Pattern COMMAND_AND_OUTPUT =
      Pattern.compile("```sh\n\\./beforehand ([^`]*)```\n\n```\n([^`]*)```");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|([^\\s\\\\]+)");

  @TempDir Path folder;

  @Test
  void eachCommandPrintsWhatIsShown() throws IOException {
    List<MatchResult> steps =
        COMMAND_AND_OUTPUT
            .matcher(Files.readString(ROOT.resolve("docs/logs.md")))
            .results()
            .toList();
    assertThat(steps).hasSize(3);
    for (MatchResult step : steps) {
      List<Object> arguments = new ArrayList<>();
      WORD.matcher(step.group(1))
          .results()
          .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
          .forEach(word -> arguments.add(word.startsWith("examples/") ? ROOT.resolve(word) : word));
      arguments.addAll(List.of("--out", folder));
      Cli cli = Cli.run(arguments.toArray());
      String said =
          (cli.out() + cli.err()).replace(ROOT + "/", "").replace(folder.toString(), "out");
      assertThat(said.replaceAll("\\s+", " "))
          .containsSubsequence(
              step.group(2).replaceAll("\\s+", " ").strip().split(" ?\\.\\.\\. ?", -1));
    }
    assertThat(folder.resolve("checkout-clock-condition.html"))
        .content()
        .contains("The spans of one trace", "bank: INSERT charges");
  }
}
