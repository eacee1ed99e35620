package dev.beforehand.harness.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.FileRegister;
import com.example.StandbyRegister;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.impl.workloads.Workloads;
import java.io.File;
import java.io.Serializable;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class ThreadedNodeTest {
  private static int starts;

  interface Script extends Serializable {
    void run(Environment<Object> environment) throws Exception;
  }

  enum Shared {
    ONE,
    OTHER;

    @SuppressWarnings("ImmutableEnumChecker") // That is the mistake under test.
    private int uses;

    int use() {
      return ++uses;
    }
  }

  /** Nodes that run a script when they start, and answer each call with a timeout. */
  static final class Scripted extends NodeFactory<Object> {
    private final boolean threaded;
    private final Script script;

    Scripted(boolean threaded, Script script) {
      this.threaded = threaded;
      this.script = script;
    }

    @Override
    public Traits traits() {
      Traits traits = Traits.of(Workloads.register()).judgedFor("linearizable");
      return threaded ? traits.threaded() : traits;
    }

    @Override
    public Node<Object> create(Environment<Object> environment) {
      try {
        script.run(environment);
      } catch (Exception e) {
        throw new IllegalStateException("cannot start", e);
      }
      return new Node<>() {
        @Override
        public void onCall(Request request) {
          environment.info(request);
        }

        @Override
        public void onMessage(int from, Object message) {}

        @Override
        public Object state() {
          return starts;
        }
      };
    }
  }

  private static Experiment test(boolean threaded, Script script) {
    return Beforehand.test(new Scripted(threaded, script))
        .reportTo(null)
        .runs(4)
        .shrink(false)
        .threads(1);
  }

  private static String complaint(Experiment experiment) {
    return experiment.search().failure("handlers").orElseThrow().violation().summary();
  }

  private static Experiment answeringFirst() {
    return Beforehand.test(FileRegister.class).set("answers-first", "true").faults("restart");
  }

  @Test
  @Tag("proof")
  void theDefaultSearchFindsAStoreThatAnswersBeforeItForces() {
    answeringFirst().reportTo(null).shrink(false).assertViolates("linearizable");
  }

  @Test
  void aStoreThatAnswersBeforeItForcesIsFoundShrunkAndReplayed(@TempDir Path out) throws Exception {
    // Shrinking tries every smaller size, which takes many runs.
    Experiment experiment = answeringFirst().nodes(2).requests(2).reportTo(out);
    Report report = experiment.assertViolates("linearizable");
    Report.FailureFiles files = report.files().get(0);
    Failure failure = files.failure();
    assertThat(failure.history().size()).isLessThan(20);
    assertThat(List.of(report.toString(), Files.readString(files.page())))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("before it forced /data/log")
                    .containsPattern(
                        "The crash lost (or tore what was written to /data/log|the last 1 change)")
                    .contains("INFO FileRegister: recovered null"));
    Failure replayed = experiment.replay(files.replay()).files().get(0).failure();
    assertThat(replayed.history().events()).isEqualTo(failure.history().events());
  }

  @Test
  void oneThatForcesFirstHoldsAndInvariantsSeeItsStates() {
    Beforehand.test(FileRegister.class)
        .faults("restart", "pause")
        .invariant(
            "one-server", FileRegister.State.class, all -> all.states().get(1).value() == null)
        .reachable("written", FileRegister.State.class, all -> all.states().get(0).value() != null)
        .reportTo(null)
        .runs(40)
        .assertHolds();
  }

  @Test
  void theSearchWaitsForASlowStartAndOutlastsAFailoverThatNoTimerShows() {
    Beforehand.test(StandbyRegister.class)
        .faults("partition")
        .runs(20)
        .shrink(false)
        .reportTo(null)
        .assertViolates("linearizable");
  }

  @Test
  void eachStartHasFreshStaticsButKeepsItsDiskObjectAndMayBlock() {
    Queue<Integer> lives = new ConcurrentLinkedQueue<>();
    Script counting =
        environment -> {
          starts++;
          lives.add(environment.store().keep("lives", AtomicInteger::new).incrementAndGet());
          Thread.sleep(20);
        };
    var outcome =
        test(true, counting)
            .faults("restart")
            .invariant("fresh", Integer.class, all -> all.states().stream().allMatch(n -> n == 1))
            .search();
    assertThat(outcome.verdict("fresh")).isEqualTo(Verdict.HOLDS);
    assertThat(lives).contains(1, 2);
  }

  @Test
  void aRealFileIsClosedWhenARunEndsAndCannotStandInForTheDisk(@TempDir File folder) {
    Queue<FileChannel> opened = new ConcurrentLinkedQueue<>();
    Script scratch =
        environment -> opened.add(FileChannel.open(Files.createTempFile(folder.toPath(), "", "")));
    assertThat(test(true, scratch).faults("restart").search().failure("handlers")).isEmpty();
    assertThat(opened).isNotEmpty().noneMatch(FileChannel::isOpen);
    Script keeping = environment -> new File(folder, "P" + environment.self()).createNewFile();
    assertThat(complaint(test(true, keeping)))
        .contains("shared the real file " + new File(folder, "P0"), "which is not simulated");
  }

  @Test
  void skewBendsTheSystemsClockButNotNanoTime() {
    Queue<Long> wall = new ConcurrentLinkedQueue<>();
    Queue<Long> monotonic = new ConcurrentLinkedQueue<>();
    Script measuring =
        environment -> {
          for (int i = 0; i < 20; i++) {
            long millis = System.currentTimeMillis();
            long nanos = System.nanoTime();
            Thread.sleep(10);
            wall.add(System.currentTimeMillis() - millis);
            monotonic.add(System.nanoTime() - nanos);
          }
        };
    test(true, measuring).faults("skew").search();
    assertThat(wall).anyMatch(millis -> millis < 0);
    assertThat(monotonic).allMatch(nanos -> nanos >= 10_000_000);
  }

  @Test
  void anExceptionKeepsItsCausesAndStackBesideTheLog() {
    for (boolean threaded : List.of(true, false)) {
      Script failing =
          environment -> {
            System.err.println("printed");
            Logger.getLogger("a.Jul").warning("logged");
            Integer.parseInt("x");
          };
      assertThat(test(threaded, failing).run().toString())
          .contains("threw java.lang.IllegalStateException: cannot start (at ThreadedNodeTest.java")
          .contains(", caused by java.lang.NumberFormatException")
          .contains("| printed", "| WARNING Jul: logged", "|   at java.lang.Integer.parseInt(")
          .doesNotContain("StepFunction", "Carrier");
    }
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody asks for the task's failure.
  void aScheduledTaskThatThrowsFailsTheRunAfterItsSlf4jLines() {
    Script late =
        environment ->
            environment
                .scheduler()
                .schedule(
                    (Runnable)
                        () -> {
                          LoggerFactory.getLogger("a.Library").warn("{} of {}", 1, 2);
                          LoggerFactory.getLogger("a.Library").debug("hidden");
                          throw new ArithmeticException();
                        },
                    5,
                    TimeUnit.MILLISECONDS);
    assertThat(test(true, late).run().toString())
        .contains("on the thread \"scheduler\"", "| WARN Library: 1 of 2")
        .doesNotContain("hidden");
  }

  @Test
  @Tag("proof")
  void historiesAreTheSameAgainAndOnAnyNumberOfThreadsAndNoThreadIsLeft() throws Exception {
    Simulator simulator =
        new Simulator(
            new StepFunction(new FileRegister(Parameters.defaults()), new LamportClock(), 3));
    ScenarioGenerator scenarios =
        new ScenarioGenerator(3, 3, Set.of(FaultKind.RESTART, FaultKind.PAUSE, FaultKind.SKEW), 1);
    LongFunction<List<Event>> run =
        seed ->
            List.copyOf(simulator.run(scenarios.generate(seed), Header.NONE).history().events());
    assertThat(LongStream.range(0, 500).parallel().mapToObj(run).toList())
        .isEqualTo(LongStream.range(0, 500).mapToObj(run).toList());
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("beforehand-carrier")) {
        thread.join(60_000);
        assertThat(thread.isAlive()).isFalse();
      }
    }
  }

  @Test
  void aRealSocketIsRefused() {
    assertThat(complaint(test(true, environment -> SocketChannel.open().close())))
        .matches(
            "P0's start opened a real socket \\(at ThreadedNodeTest.java:\\d+\\), which is not simulated");
  }

  @Test
  void whenTwoRunsDifferTheMessageNamesTheSuspect() {
    assertThat(complaint(test(true, environment -> environment.send(0, Shared.ONE.use()))))
        .contains("not deterministic")
        .contains(
            "changed a field of an enum constant, which all nodes share (at ThreadedNodeTest");
  }

  @Test
  void aNodeWithoutThreadsMayLogTheSystemsTimeButNotDependOnIt() {
    Script timingOut =
        environment -> {
          Instant deadline = Instant.now().plusSeconds(600);
          environment.send(0, System.currentTimeMillis() > deadline.toEpochMilli());
        };
    assertThat(complaint(test(false, timingOut)))
        .contains("depend on the system's clock (at ThreadedNodeTest.java:", "Traits.threaded()");
    assertThat(test(true, timingOut).search().failure("handlers")).isEmpty();
    Script logging = environment -> new ArrayList<>().add(System.nanoTime());
    assertThat(test(false, logging).search().failure("handlers")).isEmpty();
  }
}
