package dev.beforehand.harness.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.locks.ToyService.Flaw;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class LockExperimentTest {
  private static final Duration SHORT = Duration.ofMillis(100);
  private static final Duration LONG = Duration.ofSeconds(60);

  @TempDir Path out;
  private ToyService service;

  @BeforeEach
  void start() throws IOException {
    service = new ToyService();
    if (Toxiproxy.onPath().isEmpty()) {
      System.out.println("SKIPPED: tests of real locks need toxiproxy-server on the PATH");
    }
    assumeTrue(Toxiproxy.onPath().isPresent());
  }

  @AfterEach
  void stop() throws IOException {
    service.close();
  }

  private LockExperiment toy() {
    return toy(ToyService.Client::new);
  }

  private LockExperiment toy(LockClient.Connector connector) {
    return LockExperiment.of("toy", connector, service.address())
        .lease(SHORT)
        .hold(Duration.ofMillis(1))
        .grants(10)
        .runs(1)
        .reportTo(out);
  }

  private static History history(LockReport report) throws IOException {
    return JsonReader.parse(Files.readString(report.runs().get(0).history()));
  }

  @Test
  void aSoundLockHoldsAndItsSavedHistoryIsJudgedAlike() throws IOException {
    LockReport report = toy().lease(LONG).assertHolds();
    assertThat(report.runs().get(0).contended()).isGreaterThanOrEqualTo(10);
    assertThat(Checker.check(history(report)).findings())
        .containsKey("fencing")
        .containsOnlyKeys(report.findings().keySet())
        .allSatisfy((name, finding) -> assertThat(finding.verdict()).isEqualTo(Verdict.HOLDS));
    assertThat(report.page()).exists().hasFileName("toy-none-holds.html");
    assertThat(report.page()).content().contains("toy-none-seed1.jsonl", "Seed of this run");
  }

  @Test
  void aLockHasTheAssertionsAndOwnPropertiesOfAProtocol() {
    Property never =
        new Property() {
          @Override
          public String name() {
            return "never";
          }

          @Override
          public Finding check(Analysis analysis) {
            return Finding.violated(
                new Violation(name(), "it ran", new Witness.Events(List.of(0))));
          }
        };
    LockReport report = toy().lease(LONG).property(never).reportTo(null).assertViolates("never");
    report.assertHolds("single-grant").assertNotViolated("progress");
    assertThat(report.index()).isNull();
    assertThat(report.runs().get(0).history()).isNull();
    assertThatThrownBy(() -> report.verdict("nevr"))
        .hasMessageContaining("unknown property 'nevr'");
  }

  @Test
  void aLongLabelDoesNotPushTheLocksNameOutOfItsFiles() {
    LockReport report = toy().lease(LONG).script("very long ".repeat(10), script -> {}).run();
    assertThat(report.runs().get(0).history().toFile().getName())
        .startsWith("toy-very-long-")
        .endsWith("-long-seed1.jsonl");
  }

  @Test
  void aPlanAppliesEachFaultAndASoundServiceIsNeverBlamed() throws IOException {
    String[] all = {"delay", "partition", "loss", "reset", "pause", "crash", "restart"};
    LockReport report = toy().fenced().faults(all).onRestart(any -> service.address()).run();
    report.assertHolds("single-grant", "no-lost-update", "fencing", "progress");
    assertThat(history(report).faults().stream().map(placed -> placed.fault().kind()).distinct())
        .containsExactlyInAnyOrder(all);
  }

  @Test
  void aDoubleGrantIsBlamedOnTheService() {
    service.flaw = Flaw.GRANTS_TO_ALL;
    Script.Steps both =
        script -> {
          script.acquire(0);
          script.acquire(1);
        };
    assertThatThrownBy(() -> toy().lease(LONG).script("both", both).assertHolds())
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("the service granted the lock twice")
        .hasMessageContaining("within-lease     holds")
        .hasMessageContaining("toy-both-single-grant.html");
  }

  @Test
  void aStalledHolderLosesAnUpdateUnlessTheResourceIsFenced() {
    // Without renewals, the holder is never told that its lease is over.
    LockClient.Connector deaf = setup -> ToyService.withoutRenewals(new ToyService.Client(setup));
    Script.Steps stall =
        script -> {
          script.acquire(0);
          Script.Healable pause = script.pause(0);
          script.acquire(1);
          script.finish(1);
          pause.heal();
          script.finish(0);
        };
    toy(deaf)
        .script("stall", stall)
        .assertViolates("no-lost-update")
        .assertViolates("within-lease")
        .assertHolds("single-grant");
    LockReport fenced = toy(deaf).fenced().script("stall", stall).run();
    assertThat(fenced.assertHolds("no-lost-update").toString())
        .contains("the resource refused P0's write (stale token")
        .contains("toy-stall-fenced-no-lost-update.html");
  }

  @Test
  void aLostReplyLeavesTheOutcomeUnknown() throws IOException {
    Script.Steps lose =
        script -> {
          Script.Healable loss = script.loseReplies(0, 0);
          script.request(0);
          script.sleep(SHORT);
          loss.heal();
          script.await(0, LONG);
        };
    assertThat(history(toy().script("lost reply", lose).run().assertHolds("progress")).events())
        .anyMatch(event -> event.type() == EventType.INFO && event.process().equals("P0"));
  }

  @Test
  void anErrorInAScriptLeavesTheReportsOfWhatWasSeen() throws IOException {
    service.flaw = Flaw.GRANTS_TO_ALL;
    AssertionError own = new AssertionError("the user's own check");
    Script.Steps fail =
        script -> {
          script.acquire(0);
          script.acquire(1);
          throw own;
        };
    assertThatThrownBy(toy().lease(LONG).seed(77).script("fail", fail)::run).isSameAs(own);
    assertThat(out.resolve("toy-fail-single-grant.html"))
        .content()
        .contains("toy-fail-single-grant.jsonl")
        .containsPattern("(?s)Found by seed.{0,40}77");
  }

  @Test
  void callsThatFailWithNoFaultAreNoPass() {
    LockClient.Connector failing =
        setup ->
            new ToyService.Client(setup) {
              private int calls;

              @Override
              public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                if (calls++ % 2 == 1) {
                  throw new IOException("every other time");
                }
                return super.tryAcquire(wait);
              }
            };
    assertThatThrownBy(toy(failing).lease(LONG).grants(2)::assertHolds)
        .hasMessageContaining("failed with no fault in force");
    assertRefused(
        toy(
            setup ->
                new ToyService.Client(setup) {
                  @Override
                  public Optional<Duration> renew() throws IOException {
                    throw new IOException("no renewal");
                  }
                }),
        "cannot renew the lock");
  }

  @Test
  void aPauseThatTheRivalsSleepThroughIsNoPass() {
    Semaphore asleep = new Semaphore(0);
    Semaphore wakeUp = new Semaphore(0);
    AtomicBoolean sleeps = new AtomicBoolean();
    LockClient.Connector sleepy =
        setup ->
            new ToyService.Client(setup) {
              @Override
              public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                if (sleeps.getAndSet(false)) {
                  asleep.release();
                  wakeUp.acquireUninterruptibly();
                }
                return super.tryAcquire(wait);
              }
            };
    Script.Steps stall =
        script -> {
          script.acquire(0);
          sleeps.set(true);
          script.request(1);
          asleep.acquire();
          Script.Healable pause = script.pause(0);
          script.sleep(SHORT.multipliedBy(3));
          pause.heal();
          script.finish(0);
          wakeUp.release();
        };
    assertThatThrownBy(toy(sleepy).clients(2).script("stall", stall)::assertHolds)
        .hasMessageContaining("the fault pause tested nothing");
  }

  @Test
  void tokensThatFallAreCaught() {
    service.flaw = Flaw.TOKENS_FALL;
    assertThat(toy().assertViolates("fencing").toString()).contains("tokens went backwards");
  }

  @Test
  void aLockThatAKilledHolderKeepsIsStuck() {
    service.flaw = Flaw.NEVER_EXPIRES;
    Script.Steps kill =
        script -> {
          script.acquire(0);
          script.kill(0);
        };
    LockReport report =
        impatiently(() -> toy().script("kill", kill), LockExperimentTest::decidesProgress);
    assertThat(report.assertViolates("progress").toString())
        .contains("P0 crashed while it held the lock");
  }

  @Test
  void aClientThatHangsForEverDoesNotHangTheRun() {
    Semaphore never = new Semaphore(0);
    Supplier<LockExperiment> hanging =
        () -> {
          AtomicBoolean hangs = new AtomicBoolean();
          LockClient.Connector connector =
              setup ->
                  new ToyService.Client(setup) {
                    @Override
                    public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                      never.acquireUninterruptibly(hangs.get() ? 1 : 0);
                      return super.tryAcquire(wait);
                    }

                    @Override
                    public void close() throws IOException {
                      never.acquireUninterruptibly(hangs.get() ? 1 : 0);
                      super.close();
                    }
                  };
          return toy(connector).script("hang", script -> hangs.set(true));
        };
    impatiently(hanging, LockExperimentTest::decidesProgress).assertViolates("progress");
    never.release(1000);
  }

  @Test
  void aClientThatHangsInEachReleaseEndsTheRunAsNoPassThoughItsRivalWorksOn() {
    Semaphore never = new Semaphore(0);
    Supplier<LockExperiment> hanging =
        () -> {
          // P0 is the first to release, and P1's first release is in the rehearsal too.
          AtomicReference<ClientSetup> first = new AtomicReference<>();
          AtomicBoolean rehearsed = new AtomicBoolean();
          LockClient.Connector connector =
              setup ->
                  new ToyService.Client(setup) {
                    @Override
                    public void release() throws IOException {
                      super.release();
                      first.compareAndSet(null, setup);
                      if (!setup.equals(first.get()) && rehearsed.getAndSet(true)) {
                        never.acquireUninterruptibly();
                      }
                    }
                  };
          return toy(connector).clients(2).grants(1_000_000);
        };

    LockReport report = impatiently(hanging, any -> any.toString().contains("calls keep hanging"));

    assertThat(report.toString()).contains("calls keep hanging");
    assertThat(report.verdict("progress")).isEqualTo(Verdict.UNKNOWN);
    never.release(1000);
  }

  @Test
  void aFaultThatCannotBeAppliedIsNoPass() {
    LockReport report =
        toy()
            .lease(LONG)
            .onRestart(
                any -> {
                  throw new IOException("no such container");
                })
            .script(
                "restart",
                script -> {
                  script.acquire(0);
                  script.finish(0);
                  script.restart(0);
                })
            .run();
    assertThat(report.verdict("single-grant")).isEqualTo(Verdict.UNKNOWN);
    assertThatThrownBy(report::assertHolds).hasMessageContaining("no such container");
  }

  @Test
  void aServerThatCannotBeReachedIsAnError() throws IOException {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + deaf.getLocalPort();
      assertRefused(
          LockExperiment.of("toy", ToyService.Client::new, address).reportTo(out),
          "cannot reach the server at " + address);
    }
    assertRefused(
        toy(
            setup -> {
              throw new IOException("wrong password");
            }),
        "even with no fault and no rival: IOException: wrong password");
  }

  @Test
  void aServerThatGoesAwayIsNamedAndNotTakenForAStuckLock() {
    String address = service.address();
    Script.Steps vanish =
        script -> {
          script.acquire(0);
          script.finish(0);
          assertThatCode(service::close).doesNotThrowAnyException();
          script.reset(0, 0);
        };
    LockReport report = impatiently(() -> toy().script("vanish", vanish), any -> true);
    assertThat(report.verdict("progress")).isEqualTo(Verdict.UNKNOWN);
    assertThatThrownBy(() -> report.assertHolds("single-grant"))
        .hasMessageContaining("cannot reach the server at " + address);
  }

  @Test
  void aClientThatGoesRoundItsProxyIsAnError() {
    List<Address> direct = List.of(Address.parse(service.address()));
    LockClient.Connector connector =
        setup -> new ToyService.Client(new ClientSetup(direct, setup.lock(), setup.lease()));
    assertRefused(toy(connector).lease(LONG).runs(20), "no fault would reach it");
  }

  @Test
  void whatWouldLetABrokenLockPassIsRefused() {
    assertRefused(toy().hold(Duration.ZERO), "the hold must be from 1 ms");
    assertRefused(toy().clients(2).faults("crash", "pause"), "needs 3 clients");
    for (long millis : new long[] {-1, Long.MAX_VALUE}) {
      assertThatThrownBy(() -> Grant.leased(Duration.ofMillis(millis)))
          .hasMessageContaining("untilReleased");
    }
  }

  @Test
  void wrongSettingsAreNamed() {
    assertRefused(toy().faults("reorder"), "cannot strike this service");
    assertRefused(toy().faults("restart"), "needs a hook");
    assertRefused(toy().clients(1), "from 2 to");
    assertRefused(toy().patience(SHORT), "at least twice the lease");
    assertRefused(toy().script("typo", script -> script.acquire(3)), "names client 3");
  }

  private static boolean decidesProgress(LockReport report) {
    return report.verdict("progress") != Verdict.UNKNOWN;
  }

  private static void assertRefused(LockExperiment experiment, String why) {
    assertThatThrownBy(experiment::run)
        .isInstanceOf(InputException.class)
        .hasMessageContaining(why);
  }

  /** Runs with as little patience as the machine allows, since the run must use it all up. */
  private static LockReport impatiently(
      Supplier<LockExperiment> experiment, Predicate<LockReport> enough) {
    for (Duration patience = SHORT.multipliedBy(4); ; patience = patience.multipliedBy(2)) {
      try {
        LockReport report = experiment.get().patience(patience).run();
        if (enough.test(report) || patience.compareTo(LONG) > 0) {
          return report;
        }
      } catch (InputException e) {
        if (patience.compareTo(LONG) > 0) {
          throw e;
        }
      }
    }
  }
}
