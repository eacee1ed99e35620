package dev.beforehand.harness;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.live.ProcessGroup;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.locks.LamportMutex;
import eu.rekawek.toxiproxy.Proxy;
import eu.rekawek.toxiproxy.ToxiproxyClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TcpRuntimeTest extends RealRuntimeContract {

  /** A user's protocol. It answers with how often it was asked, which it stores durably. */
  static final class Counter implements Protocol<Long, Counter.Count> {
    record Count(long requests) {}

    private final long first;

    Counter(Parameters parameters) {
      first = parameters.integer("first", 0);
    }

    @Override
    public Long initial(Context<Count> context) {
      return first;
    }

    @Override
    public Long onRequest(Long count, Context<Count> context) {
      context.broadcast(new Count(count));
      context.answer(count);
      return count + 1;
    }

    @Override
    public Long onMessage(Long count, Received<Count> received, Context<Count> context) {
      return count;
    }

    @Override
    public Long onRestart(Long before, Context<Count> context) {
      return before;
    }

    @Override
    public Traits traits() {
      return Traits.globalClock().judgedFor("progress");
    }
  }

  /** Stands for a busy machine: as a real process, P1 takes a second to start. */
  static final class SlowStart implements Protocol<Long, Long> {
    @Override
    public Long initial(Context<Long> context) {
      if (context.self() == 1 && System.getProperty("sun.java.command").contains("NodeServer")) {
        LockSupport.parkNanos(ofSeconds(1).toNanos());
      }
      return 0L;
    }

    @Override
    public Long onRequest(Long count, Context<Long> context) {
      context.broadcast(count);
      context.answer(count);
      return count + 1;
    }

    @Override
    public Long onMessage(Long count, Received<Long> received, Context<Long> context) {
      return count;
    }

    @Override
    public Traits traits() {
      return Traits.globalClock().judgedFor("progress");
    }
  }

  @BeforeEach
  void findToxiproxy() {
    skipUnless(Toxiproxy.onPath().isPresent(), "toxiproxy-server is not on the PATH");
  }

  @Override
  Runtimes runtime() {
    return Runtimes.tcp();
  }

  @Override
  List<String> started() {
    return ProcessHandle.current()
        .descendants()
        .filter(RealRuntimeContract::runs)
        .map(ProcessHandle::toString)
        .sorted()
        .toList();
  }

  @Test
  void lamportLosesExclusionWhenMessagesOvertake() {
    Fault reorder = Fault.reorder(ZERO, ofSeconds(1), Fault.ANY, Fault.ANY, 0.5, ofMillis(40));
    on(Beforehand.test("lamport"))
        .nodes(2)
        .requests(10)
        .plan(List.of(reorder))
        .runs(50)
        .assertViolates("exclusion");
  }

  @Test
  void aFaultLastsUntilASlowProcessHasMadeTheCallsThatWereDueInIt() {
    on(Beforehand.test(SlowStart.class))
        .nodes(2)
        .requests(1)
        .plan(List.of(Fault.partition(ZERO, ofMillis(25), 1, 0)))
        .assertHolds("progress");
  }

  @Test
  void aSlowClockMakesTimersLate() {
    History history =
        on(Beforehand.test("lease"))
            .set("retry", "50ms")
            .nodes(2)
            .requests(1)
            .plan(
                List.of(
                    Fault.partition(ZERO, ofMillis(400), Fault.ANY, Fault.ANY),
                    Fault.skew(ZERO, ofSeconds(100), 1, ZERO, -0.75)))
            .search()
            .history()
            .orElseThrow();
    List<Event> events = history.events().stream().filter(e -> e.process().equals("P1")).toList();
    Event request =
        events.stream().filter(e -> e.type() == EventType.INVOKE).findFirst().orElseThrow();
    Event retry = events.stream().filter(e -> "retry".equals(e.f())).findFirst().orElseThrow();
    assertThat(retry.time() - request.time()).isGreaterThanOrEqualTo(ofMillis(199).toNanos());
  }

  @Test
  void aLeaseOutlivesACrash() {
    Report report =
        on(Beforehand.test("lease"))
            .requests(2)
            .plan(
                List.of(
                    Fault.partition(ZERO, ofMillis(50), Fault.ANY, Fault.ANY),
                    Fault.crash(ZERO, 0)))
            .run();
    assertThat(report.verdict()).as("%s", report).isEqualTo(Verdict.HOLDS);
    assertThat(report.outcome().coverage().grants()).isEqualTo(4);
  }

  @Test
  void aUsersProtocolKeepsItsDurableStateOverRestartsAndMeetsOurOwnFaults() {
    Report report =
        on(Beforehand.test(Counter.class))
            .set("first", 100)
            .clock("hybrid")
            .nodes(2)
            .requests(30)
            .plan(
                List.of(
                    Fault.restart(ofMillis(40), ofMillis(1), 1),
                    Fault.skew(ZERO, ofSeconds(100), 0, ofMillis(-5), 0),
                    Fault.loss(ZERO, ofSeconds(100), 1, 0, 0.3),
                    Fault.duplicate(ZERO, ofSeconds(100), 1, 0, 1, ofMillis(1))))
            .assertHolds();
    History history = report.outcome().history().orElseThrow();
    List<Event> events = history.events().stream().filter(e -> e.process().equals("P1")).toList();
    assertThat(events).extracting(Event::type).containsSubsequence(EventType.RESTART, EventType.OK);
    assertThat(events)
        .filteredOn(event -> event.type() == EventType.OK)
        .extracting(event -> ((Number) event.value()).longValue())
        .hasSize(30)
        .isSorted()
        .startsWith(100L)
        .endsWith(129L);
  }

  @Test
  void twoRunsShareARunningToxiproxyAndLeaveItsOtherProxies() throws Exception {
    int port = freePort();
    ProcessGroup server = startServer(port);
    try {
      ToxiproxyClient client = awaitServer(port);
      client.createProxy("theirs", "127.0.0.1:0", "127.0.0.1:0");
      Runtimes shared = Runtimes.tcp().toxiproxy("127.0.0.1:" + port);
      Runnable run = () -> on(Beforehand.test("lamport")).nodes(2).runtime(shared).assertHolds();
      CompletableFuture<Void> other = CompletableFuture.runAsync(run);
      run.run();
      other.join();
      assertThat(client.getProxies()).extracting(Proxy::getName).containsExactly("theirs");
    } finally {
      server.kill();
    }
  }

  @Test
  void aFaultThatCannotBeAppliedMakesTheRunUnknown() throws Exception {
    int port = freePort();
    ProcessGroup server = startServer(port);
    try {
      awaitServer(port);
      Experiment experiment =
          on(Beforehand.test("lamport"))
              .nodes(2)
              .runtime(Runtimes.tcp().toxiproxy("127.0.0.1:" + port))
              .liveHistory(out.resolve("history.jsonl"))
              .plan(List.of(Fault.partition(ZERO, ofSeconds(1), 0, 1)));
      CompletableFuture<Report> report = CompletableFuture.supplyAsync(experiment::run);
      while (!out.resolve("history.jsonl").toFile().exists() && !report.isDone()) {
        Thread.sleep(5);
      }
      server.kill();
      assertThat(report.join().verdict("progress")).isEqualTo(Verdict.UNKNOWN);
      assertThat(report.join().toString()).contains("a fault could not be applied");
    } finally {
      server.kill();
    }
  }

  @Test
  void theProcessesEndWhenTheHarnessIsKilled() throws Exception {
    Process harness = longRun();
    List<ProcessHandle> children = harness.descendants().toList();
    harness.destroyForcibly().waitFor();
    assertThat(children).hasSizeGreaterThanOrEqualTo(4);
    awaitEnd(children);
    assertHistorySoFar();
  }

  @Test
  void anInstanceCannotRunElsewhere() {
    assertThatThrownBy(on(Beforehand.test(new LamportMutex()))::run)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("give their classes");
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static ProcessGroup startServer(int port) {
    String program = Toxiproxy.onPath().orElseThrow().toString();
    return new ProcessGroup(
        List.of(program, "-host=127.0.0.1", "-port=" + port),
        builder ->
            builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD));
  }

  private static ToxiproxyClient awaitServer(int port) throws InterruptedException {
    ToxiproxyClient client = new ToxiproxyClient("127.0.0.1", port);
    while (true) {
      try {
        client.version();
        return client;
      } catch (IOException e) {
        Thread.sleep(10);
      }
    }
  }
}
