package dev.beforehand.impl.clocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.Recorder;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Stamps;
import dev.beforehand.impl.Clock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clocks in an application of several threads, judged by the history that they record. */
class ProcessClockTest {
  private static final int PROCESSES = 3;
  private static final int THREADS_EACH = 3;
  private static final int ROUNDS = 200;

  @TempDir Path folder;

  static Stream<Arguments> clocks() {
    return Stream.of(
        Arguments.of(new LamportClock(), Verdict.HOLDS),
        Arguments.of(new VectorClock(), Verdict.HOLDS),
        Arguments.of(new HybridClock(), Verdict.HOLDS),
        Arguments.of(new WallClock(), Verdict.VIOLATED));
  }

  @ParameterizedTest
  @MethodSource("clocks")
  void threadsShareClocksThatAreHoursApart(Clock kind, Verdict expected) throws Exception {
    Path file = folder.resolve("app.jsonl");
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Recorder recorder = Recorder.to(file)) {
      List<Queue<String>> inboxes =
          Stream.<Queue<String>>generate(ConcurrentLinkedQueue::new).limit(PROCESSES).toList();
      List<Callable<Void>> work = new ArrayList<>();
      for (int process = 0; process < PROCESSES; process++) {
        InstantSource time =
            InstantSource.offset(InstantSource.system(), Duration.ofHours(process));
        ProcessClock clock =
            new ProcessClock("web@" + process, kind, recorder::record, time)
                .maxOffset(Duration.ofDays(1));
        Queue<String> inbox = inboxes.get(process);
        Queue<String> next = inboxes.get((process + 1) % PROCESSES);
        work.addAll(Collections.nCopies(THREADS_EACH, () -> chat(clock, inbox, next)));
      }
      for (Future<Void> done : threads.invokeAll(work, 60, TimeUnit.SECONDS)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
    History history = JsonReader.read(file);
    assertThat(history.size()).isEqualTo(PROCESSES * THREADS_EACH * ROUNDS * 3);
    assertThat(Checker.check(history).verdict("clock-condition")).isEqualTo(expected);
  }

  private static Void chat(ProcessClock clock, Queue<String> inbox, Queue<String> next)
      throws InterruptedException {
    for (int round = 0; round < ROUNDS; round++) {
      clock.local("work");
      next.add(clock.send("hello").toString());
    }
    for (int round = 0; round < ROUNDS; round++) {
      String text = inbox.poll();
      for (; text == null; text = inbox.poll()) {
        Thread.sleep(1);
      }
      clock.receive(Postmark.parse(text));
    }
    return null;
  }

  @Test
  void aPeerCannotPullTheClockAheadOrWedgeIt() {
    List<Event> events = new ArrayList<>();
    long minute = Duration.ofMinutes(1).toNanos();
    ProcessClock clock =
        new ProcessClock("a", new HybridClock(), events::add, InstantSource.fixed(Instant.EPOCH));

    assertThat(clock.receive(new Postmark("m", new Stamp.Hybrid(minute, 0))))
        .isEqualTo(new Stamp.Hybrid(minute, 1));
    for (Stamp wild :
        List.of(
            new Stamp.Hybrid(minute + 1, 0),
            new Stamp.Hybrid(Long.MAX_VALUE, 0),
            new Stamp.Hybrid(minute, Long.MAX_VALUE - 1))) {
      assertThatThrownBy(() -> clock.receive(new Postmark("m", wild)))
          .isInstanceOf(InputException.class);
    }
    assertThat(clock.local("next")).isEqualTo(new Stamp.Hybrid(minute, 2));
    assertThat(events).hasSize(2);

    clock.maxOffset(Duration.ofMinutes(2));
    assertThat(clock.receive(new Postmark("m", new Stamp.Hybrid(2 * minute, 0))))
        .isEqualTo(new Stamp.Hybrid(2 * minute, 1));
  }

  @Test
  void noCounterIsTakenNearToOverflow() {
    long high = Long.MAX_VALUE - 1;
    Map.<Clock, Stamp>of(
            new LamportClock(),
            new Stamp.Scalar(high),
            new VectorClock(),
            Stamp.Vector.of(Map.of("a", high)))
        .forEach(
            (kind, wild) -> {
              ProcessClock clock = new ProcessClock("a", kind);
              assertThatThrownBy(() -> clock.receive(new Postmark("m", wild)))
                  .hasMessageContaining("overflow");
              assertThat(clock.local("one").isBefore(clock.local("two"))).isTrue();
            });
  }

  @Test
  void aResumedClockGoesOnThoughPhysicalTimeWasSetBack() {
    List<Event> events = new ArrayList<>();
    ProcessClock before = new ProcessClock("a", new HybridClock(), events::add, at(100));
    String stored = Stamps.format(before.send("first").stamp());
    ProcessClock after = new ProcessClock("a", new HybridClock(), events::add, at(40));
    after.resume(Stamps.parse(stored));
    after.send("second");
    assertThat(Checker.check(History.of(events)).verdict()).isEqualTo(Verdict.HOLDS);
    assertThatThrownBy(() -> after.resume(Stamps.parse(stored))).hasMessageContaining("running");
  }

  private static InstantSource at(long second) {
    return InstantSource.fixed(Instant.ofEpochSecond(second));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "m1",
        "@[1,2]",
        "m1@",
        "m1@[1,2] 3",
        "m1@[1,",
        "m1@x",
        "m1@7",
        "m1@[7]",
        "m1@{\"a\":",
        "m1@null"
      })
  void aBadPostmarkIsRefusedAndChangesNothing(String text) {
    ProcessClock clock = new ProcessClock("a", new HybridClock());
    Stamp before = clock.local("work");
    assertThatThrownBy(() -> clock.receive(Postmark.parse(text)))
        .isInstanceOf(InputException.class);
    assertThat(clock.stamp()).isEqualTo(before);
  }
}
