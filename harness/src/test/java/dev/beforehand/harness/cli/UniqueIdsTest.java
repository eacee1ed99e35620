package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.CountingIds;
import dev.beforehand.harness.exec.PythonNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A planted duplicate in each runtime. Real processes have theirs in RealRuntimeContract. */
class UniqueIdsTest {

  private static void expect(int status, Object... arguments) {
    Cli result = Cli.run(arguments);
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(result.out().contains("was given out twice")).isEqualTo(status == 1);
  }

  @ParameterizedTest
  @CsvSource({"true,none,0", "false,none,1", "true,restart,1"})
  void simulatedAndExplored(boolean separator, String fault, int status) {
    String protocol = "--protocol=" + CountingIds.class.getName();
    String bug = "--set=separator=" + separator;
    expect(status, "run", protocol, bug, "--faults", fault, "--runs=50", "--no-report");
    expect(status, "explore", protocol, bug, "--faults", fault, "--budget=200000", "--no-report");
  }

  @ParameterizedTest
  @CsvSource({"right,0", "bug,1"})
  void asAProgram(String mode, int status) {
    String program = "--exec=" + PythonNodes.script("counting_ids.py") + " " + mode;
    expect(
        status,
        "run",
        program,
        "--workload=unique-ids",
        "--runs=1",
        "--duration=1s",
        "--no-report");
  }

  @ParameterizedTest
  @CsvSource({"generate,9,0", "generate,7,1", "generate-id,7,3"})
  void asAHistory(String f, int last, int status, @TempDir Path folder) throws IOException {
    String calls =
        """
        {:process 0 :type :invoke :f :generate}
        {:process 0 :type :ok :f :generate :value 7}
        {:process 1 :type :invoke :f :generate}
        {:process 1 :type :ok :f :generate :value 8}
        {:process 1 :type :invoke :f :%1$s}
        {:process 1 :type :ok :f :%1$s :value %2$d}
        """;
    Path file = Files.writeString(folder.resolve("ids.edn"), calls.formatted(f, last));
    expect(status, "check", file, "--workload=unique-ids", "--out", folder.resolve("out"));
  }
}
