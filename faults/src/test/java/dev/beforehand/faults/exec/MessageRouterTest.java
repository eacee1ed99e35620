package dev.beforehand.faults.exec;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.live.RunTimer;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessageRouterTest {
  private static final List<Integer> SENT = IntStream.range(0, 100).boxed().toList();

  private final VirtualTimer timer = new VirtualTimer();
  private final List<Integer> arrived = new ArrayList<>();
  private final List<Long> millis = new ArrayList<>();
  private final List<AppliedFault> applied = new ArrayList<>();

  private long latency;

  private static final class VirtualTimer implements RunTimer {
    private record Task(long time, Runnable work) {}

    final PriorityQueue<Task> tasks = new PriorityQueue<>(Comparator.comparingLong(Task::time));
    long now;

    @Override
    public long now() {
      return now;
    }

    @Override
    public void at(long time, Runnable task) {
      tasks.add(new Task(time, task));
    }
  }

  /** Sends a message from n0 to n1 each millisecond. */
  private void send(Fault... plan) {
    MessageRouter router =
        new MessageRouter(
            timer,
            new SplittableRandom(1),
            latency,
            packet -> {
              arrived.add(Integer.valueOf(packet.id()));
              millis.add(timer.now / Durations.MILLISECOND);
            },
            applied::add);
    router.follow(List.of(plan));
    for (int number : SENT) {
      MessageRouter.Packet packet =
          new MessageRouter.Packet(0, 1, Integer.toString(number), "PING", "{}");
      timer.at(number * Durations.MILLISECOND, () -> router.send(packet));
    }
    while (!timer.tasks.isEmpty()) {
      VirtualTimer.Task task = timer.tasks.remove();
      timer.now = task.time();
      task.work().run();
    }
    router.end();
    assertThat(router.heldBytes()).isZero();
  }

  @Test
  void aDelayKeepsALinkInOrderAndAddsToTheLatency() {
    latency = 5 * Durations.MILLISECOND;
    send(Fault.delay(ZERO, ofMillis(10), 0, 1, ofMillis(30)));
    assertThat(arrived).isEqualTo(SENT);
    assertThat(List.of(millis.get(0), millis.get(10), millis.get(45)))
        .containsExactly(35L, 44L, 50L);
    assertThat(applied)
        .extracting(AppliedFault::detail)
        .containsExactly("messages from n0 to n1 were delayed by 30 ms for 10 ms");
  }

  @Test
  void aPartitionDropsWhatIsSentAcrossIt() {
    send(
        Fault.partition(ofMillis(50), ofMillis(20), List.of(1)),
        Fault.partition(ZERO, ofMillis(100), 1, 0));
    assertThat(arrived).isEqualTo(SENT.stream().filter(at -> at < 50 || at >= 70).toList());
    // Nothing was sent across the other one.
    assertThat(applied).extracting(AppliedFault::time).containsExactly(ofMillis(50).toNanos());
  }

  @Test
  void aPartitionCountsIfTheNodesNeverTalk() {
    MessageRouter router =
        new MessageRouter(timer, new SplittableRandom(1), 0, packet -> {}, applied::add);
    router.follow(List.of(Fault.partition(ZERO, ofMillis(20), List.of(1))));
    timer.now = ofMillis(30).toNanos();
    router.end();
    assertThat(applied).extracting(AppliedFault::kind).containsExactly("partition");
  }

  @Test
  void eachLossIsRecorded() {
    send(Fault.loss(ofMillis(10), ofMillis(2), 0, 1, 1));
    assertThat(arrived).hasSize(98).isSorted().doesNotContain(10, 11);
    assertThat(applied).extracting(AppliedFault::message).containsExactly("10", "11");
  }

  @Test
  void aDuplicateArrivesTwice() {
    send(Fault.duplicate(ofMillis(10), ofMillis(1), 0, 1, 1, ofMillis(20)));
    assertThat(arrived).hasSize(101).filteredOn(number -> number == 10).hasSize(2);
    assertThat(applied).hasSize(1);
  }

  @Test
  void onlyAMessageThatWasOvertakenCountsAsReordered() {
    send(Fault.reorder(ZERO, ofMillis(100), 0, 1, 0.5, ofMillis(3)));
    List<String> overtaken =
        SENT.stream()
            .filter(at -> arrived.subList(0, at).stream().anyMatch(one -> one > arrived.get(at)))
            .map(at -> arrived.get(at).toString())
            .toList();
    assertThat(arrived).containsExactlyInAnyOrderElementsOf(SENT);
    assertThat(applied).extracting(AppliedFault::message).isNotEmpty().isEqualTo(overtaken);
  }
}
