package dev.beforehand.harness.nodes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.nodes.Environment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What a mutable node may do with its environment, and how it is told of what it may not. */
@SuppressWarnings("FutureReturnValueIgnored")
class NodeGuardsTest {

  private static String error(Experiment experiment) {
    return experiment.search().failure("handlers").orElseThrow().history().ending().error();
  }

  private static String error(Consumer<Environment<Object>> script) {
    return error(ScriptedNodes.test(script));
  }

  /** What the first process sends in a run of this script. */
  private static List<Event> sends(Consumer<Environment<Object>> script) {
    Outcome outcome = ScriptedNodes.test(script).search();
    assertThat(outcome.failures()).isEmpty();
    return outcome.history().orElseThrow().events().stream()
        .filter(event -> event.type() == EventType.SEND && event.process().equals("P0"))
        .filter(event -> !event.f().equals("APP"))
        .toList();
  }

  @Test
  void theSystemClockIsToldByTheFirstEventThatDiffers() {
    assertThat(error(node -> node.send(1, System.nanoTime())))
        .contains("not deterministic", "at event 1, which is P0's send of LONG");
  }

  @Test
  void identityOrderIsCaught() {
    String error =
        error(
            node -> {
              Map<Object, Integer> peers = new HashMap<>();
              node.servers().forEach(peer -> peers.put(new Object(), peer));
              peers.values().forEach(peer -> node.send(peer, "hello"));
            });
    assertThat(error).contains("not deterministic", "send of STRING \"hello\" to P");
  }

  @Test
  void stateThatOutlivesARunIsCaught() {
    AtomicInteger ids = new AtomicInteger();
    assertThat(error(node -> node.send(1, ids.incrementAndGet()))).contains("not deterministic");
  }

  @Test
  void anEnvironmentOfAnotherNodeIsRefused() {
    AtomicReference<Environment<Object>> first = new AtomicReference<>();
    assertThat(error(node -> first.updateAndGet(old -> old == null ? node : old).send(0, 1)))
        .contains("used the environment of another node");
  }

  @Test
  void aThreadIsRefusedBeforeItRuns() {
    assertThat(error(node -> new Thread(() -> node.send(0, 1)).start()))
        .contains("a node made a thread (at NodeGuardsTest.java:");
  }

  @Test
  void aThreadThatWasAlreadyThereIsRefused() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      pool.submit(() -> {}).get();
      Consumer<Environment<Object>> script =
          node ->
              CompletableFuture.runAsync(() -> node.send(0, 1), pool)
                  .exceptionally(e -> null)
                  .join();
      assertThat(error(script)).contains("another thread used a node's environment");
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void aTaskThatThrowsFailsTheRunWithNoIdentityHashCode() {
    Runnable task =
        () -> {
          throw new IllegalStateException("bad " + new Object());
        };
    assertThat(error(node -> node.scheduler().schedule(task, 5, MILLISECONDS)))
        .contains(
            "task (NodeGuardsTest under 10 ms) threw", "bad java.lang.Object (at NodeGuardsTest");
  }

  @Test
  void aMisuseThatAFutureSwallowsStillCounts() {
    assertThat(error(node -> CompletableFuture.runAsync(() -> node.send(9, 1), node.scheduler())))
        .contains("unknown process 9");
  }

  @Test
  void waitingForATaskIsRefusedAtOnce() {
    String error =
        error(
            node -> {
              try {
                node.scheduler().submit(() -> 1).get();
              } catch (Exception e) {
                node.send(0, "swallowed");
              }
            });
    assertThat(error).contains("waited for a task");
  }

  @Test
  void aMessageThatChangesAfterItWasSentIsCaught() {
    String error =
        error(
            node -> {
              List<Integer> log = new ArrayList<>();
              node.send(1, log);
              log.add(1);
            });
    assertThat(error).contains("P0's ARRAY_LIST to P1 changed after it was sent");
  }

  @Test
  void aStoredValueThatChangesIsCaughtAtTheRestart() {
    Consumer<Environment<Object>> script =
        node -> {
          int[] term = {1};
          node.store().put("term", term);
          term[0]++;
        };
    assertThat(error(ScriptedNodes.test(script).faults("restart")))
        .contains("\"term\" had changed after it was stored");
  }

  @Test
  void noIdentityHashCodeReachesAHistory() {
    List<Event> sent =
        sends(
            node -> {
              node.send(1, new AtomicReference<>(new Object()));
              node.send(1, new CompletableFuture<>());
              node.send(1, new AtomicReference<Runnable>(() -> {}));
              node.send(1, (Runnable) () -> {});
              node.send(1, ByteBuffer.wrap(new byte[] {1, 2}));
              node.send(1, "ann@cafe.org");
            });
    assertThat(sent)
        .extracting(event -> event.f() + " " + PlainValues.text(event.value()))
        .containsExactly(
            "ATOMIC_REFERENCE java.lang.Object",
            "COMPLETABLE_FUTURE java.util.concurrent.CompletableFuture[Not completed]",
            "ATOMIC_REFERENCE " + getClass().getName() + "$$Lambda",
            "NODE_GUARDS_TEST {}",
            "HEAP_BYTE_BUFFER [1,2]",
            "STRING ann@cafe.org");
  }

  @Test
  void tasksRunInVirtualTime() {
    List<Event> sent =
        sends(
            node -> {
              ScheduledExecutorService scheduler = node.scheduler();
              Instant start = node.clock().instant();
              Runnable tell =
                  () ->
                      node.send(
                          1,
                          Math.round(
                              Duration.between(start, node.clock().instant()).toNanos() / 1e6));
              Future<?> ticks = scheduler.scheduleAtFixedRate(tell, 10, 20, MILLISECONDS);
              scheduler.schedule(() -> ticks.cancel(true), 60, MILLISECONDS);
              scheduler.schedule(tell, 15, MILLISECONDS);
              scheduler.schedule(tell, 16, MILLISECONDS).cancel(true);
              scheduler.schedule(tell, Long.MAX_VALUE, MILLISECONDS);
              scheduler.execute(tell);
              node.send(1, "first");
            });
    assertThat(sent).extracting(Event::value).containsExactly("first", 0L, 10L, 15L, 30L, 50L);
  }
}
