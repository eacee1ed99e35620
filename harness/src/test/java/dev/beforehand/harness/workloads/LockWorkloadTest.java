package dev.beforehand.harness.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.harness.workloads.LockServer.Bug;
import dev.beforehand.impl.workloads.LockWorkload;
import dev.beforehand.impl.workloads.Workloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Protocols for locks with names, a shared mode and permits. */
class LockWorkloadTest {
  private static final LockWorkload NAMED = Workloads.lock().named("a", "b");
  private static final LockWorkload READ_WRITE = Workloads.lock().readWrite();
  private static final LockWorkload SEMAPHORE = Workloads.lock().withPermits(2);

  private static Experiment test(LockWorkload workload, Bug bug) {
    return Beforehand.test(new LockServer(workload, bug)).nodes(3).reportTo(null);
  }

  private static Report explore(Experiment test) {
    return test.requests(1).explore(new Exploration().budget(0));
  }

  static Stream<LockWorkload> kinds() {
    return Stream.of(NAMED, READ_WRITE, SEMAPHORE);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aRightServerHoldsAndIsProved(LockWorkload workload) {
    test(workload, Bug.NONE).runs(50).assertHolds();
    explore(test(workload, Bug.NONE)).assertHolds();
  }

  static Stream<Arguments> bugs() {
    return Stream.of(
        Arguments.of(READ_WRITE, Bug.WRITER_IGNORES_READERS, "exclusion", "in shared mode"),
        Arguments.of(SEMAPHORE, Bug.ONE_PERMIT_MORE, "exclusion", "it has 2 permits"),
        Arguments.of(NAMED, Bug.RELEASES_ANY_NAME, "exclusion", "the lock \""),
        Arguments.of(NAMED, Bug.SAME_TOKEN, "fencing", "given out twice"));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void aWrongServerIsFoundByBoth(LockWorkload workload, Bug bug, String property, String words) {
    Experiment test = test(workload, bug).properties(property);
    test.runs(200).run().assertViolates(property);
    assertThat(explore(test).assertViolates(property).findings().get(property).summary())
        .contains(words);
  }

  @Test
  void aNameThatIsAlwaysRefusedIsNoProgress() {
    test(NAMED, Bug.REFUSES_A_NAME).runs(20).assertViolates("progress");
    assertThat(explore(test(NAMED, Bug.REFUSES_A_NAME)).verdict("progress"))
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void permitsForEveryClientTestNothing() {
    Experiment test = test(Workloads.lock().withPermits(3), Bug.ONE_PERMIT_MORE);
    assertThat(test.runs(20).run().verdict("exclusion")).isEqualTo(Verdict.UNKNOWN);
    assertThat(explore(test).verdict("exclusion")).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void whatExploreCannotProveIsUnknown() {
    assertThat(explore(test(READ_WRITE, Bug.TIMER).nodes(2)).verdict("exclusion"))
        .isEqualTo(Verdict.UNKNOWN);
    assertThat(explore(test(SEMAPHORE, Bug.NONE).properties("order")).verdict("order"))
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void orderIsAmongRequestsThatExcludeEachOther() {
    Experiment test = test(NAMED.readWrite(), Bug.NONE).properties("order").nodes(2).requests(1);
    test.explore(new Exploration().budget(0).appMessages(0)).assertHolds();
    test.nodes(3).explore(new Exploration().budget(0).appMessages(1)).assertViolates("order");
  }

  @Test
  void thePageShowsEachHolder(@TempDir Path folder) throws IOException {
    Report report = explore(test(SEMAPHORE, Bug.ONE_PERMIT_MORE).reportTo(folder));
    assertThat(Files.readString(report.page()))
        .contains("All 3 hold the lock at once, and it has 2 permits", "all 3 hold");
  }

  @Test
  @Tag("proof")
  void namesAndModesReachRealProcesses() {
    Beforehand.test(LockServer.class)
        .runtime(Runtimes.tcp())
        .runs(1)
        .requests(10)
        .reportTo(null)
        .assertHolds();
  }
}
