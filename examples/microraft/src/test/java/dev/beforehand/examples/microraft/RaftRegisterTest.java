package dev.beforehand.examples.microraft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftRegisterTest {
  @TempDir Path replayed;

  @Test
  void eventuallyConsistentReadsAreStale() throws Exception {
    Report report =
        Beforehand.test(RaftRegister.class)
            .set("reads", "EVENTUAL_CONSISTENCY")
            .assertViolates("linearizable");
    assertShrunkAndReplayed(report);
  }

  @Test
  void leaseReadsAreStaleUnderPauses() throws Exception {
    Report report =
        Beforehand.test(RaftRegister.class)
            .set("reads", "LEADER_LEASE")
            .faults("pause")
            .assertViolates("linearizable");
    assertShrunkAndReplayed(report);
  }

  @Test
  void linearizableReadsHoldUnderPauses() {
    Beforehand.test(RaftRegister.class).faults("pause").assertHolds();
  }

  @Test
  void linearizableReadsHoldUnderRestartsOnABadNetwork() {
    Beforehand.test(RaftRegister.class)
        .faults("restart", "partition", "loss", "duplicate", "reorder")
        .invariant("one-leader", RaftServer.State.class, all -> haveOneLeaderATerm(all.states()))
        .runs(200)
        .assertHolds();
  }

  private static boolean haveOneLeaderATerm(List<RaftServer.State> states) {
    List<RaftServer.State> led =
        states.stream().filter(state -> state.leader() != null).distinct().toList();
    return led.stream().map(RaftServer.State::term).distinct().count() == led.size();
  }

  /** Another JVM must write the very same history from the replay file. */
  private void assertShrunkAndReplayed(Report report) throws IOException, InterruptedException {
    Report.FailureFiles files = report.files().get(0);
    Failure failure = files.failure();
    assertThat(failure.history().size()).isLessThan(failure.unshrunk().size()).isLessThan(250);
    assertThat(report.toString()).as("the replay command").contains("microraft-0.9.jar");

    Path output = replayed.resolve("output.txt");
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                System.getProperty("beforehand.root") + "/harness/target/beforehand.jar",
                "replay",
                files.replay().toString(),
                "--classpath",
                System.getProperty("java.class.path"),
                "--out",
                replayed.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(java.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      java.destroyForcibly();
    }
    assertThat(Files.readString(output)).contains(failure.violation().summary());
    String name = files.history().getFileName().toString();
    assertThat(replayed.resolve(name.replace("-linearizable", "-replayed-linearizable")))
        .hasSameTextualContentAs(files.history());
  }
}
