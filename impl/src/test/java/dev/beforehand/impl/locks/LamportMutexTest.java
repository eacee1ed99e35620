package dev.beforehand.impl.locks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex.Message;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.Input.Simple;
import dev.beforehand.impl.step.RandomSource;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LamportMutexTest {
  private StepFunction function;
  private ProcessState[] processes;

  private void start(int nodes, boolean free) {
    function =
        new StepFunction(
            new LamportMutex(new Parameters(Map.of("startFree", "" + free))),
            new LamportClock(),
            nodes);
    processes = new ProcessState[nodes];
    Arrays.fill(processes, ProcessState.UNSTARTED);
    IntStream.range(0, nodes).forEach(process -> give(process, Simple.START));
  }

  private List<Effect> give(int process, Input input) {
    Step step =
        function.guardedStep(
            process, processes[process], input, 0, RandomSource.replaying(List.of()));
    processes[process] = step.next();
    return step.effects();
  }

  private List<Effect> deliver(int to, int from, Message message, long stamp) {
    return give(to, new Input.Deliver(from, message, new Stamp.Scalar(stamp)));
  }

  private String queue(int process) {
    return ((LamportMutex.State) processes[process].state()).queue().toString();
  }

  private static Effect send(int to, Message message, long stamp) {
    return new Effect.Send(to, message, new Stamp.Scalar(stamp));
  }

  private static Effect receive(Message message, long stamp) {
    return new Effect.Receive(message, new Stamp.Scalar(stamp));
  }

  private static Effect ok(String f) {
    return new Effect.Ok(f, null, null, null, null);
  }

  @Test
  void theWorkedExampleStampByStamp() {
    start(3, false);
    assertThat(processes)
        .extracting(ProcessState::phase)
        .containsExactly(Phase.HOLDING, Phase.IDLE, Phase.IDLE);

    assertThat(give(1, Simple.REQUEST))
        .containsExactly(
            new Effect.Invoke("acquire", null, null, false),
            send(Effect.Send.ALL, Message.REQUEST, 1));
    for (int peer : List.of(0, 2)) {
      assertThat(deliver(peer, 1, Message.REQUEST, 1))
          .containsExactly(receive(Message.REQUEST, 2), send(1, Message.ACK, 3));
    }
    assertThat(deliver(1, 0, Message.ACK, 3)).containsExactly(receive(Message.ACK, 4));
    assertThat(deliver(1, 2, Message.ACK, 3)).containsExactly(receive(Message.ACK, 5));
    assertThat(queue(1)).isEqualTo("[P0@0, P1@1]");

    assertThat(give(0, Simple.RELEASE))
        .containsExactly(
            new Effect.Invoke("release", null, null, false),
            send(Effect.Send.ALL, Message.RELEASE, 4),
            ok("release"));
    assertThat(deliver(2, 0, Message.RELEASE, 4)).containsExactly(receive(Message.RELEASE, 5));
    assertThat(deliver(1, 0, Message.RELEASE, 4))
        .containsExactly(receive(Message.RELEASE, 6), ok("acquire"));
    assertThat(List.of(queue(0), queue(1), queue(2))).containsOnly("[P1@1]");
  }

  @Test
  void rule1BroadcastsARequestAndQueuesIt() {
    start(3, true);
    give(2, Simple.LOCAL);
    assertThat(give(2, Simple.REQUEST)).endsWith(send(Effect.Send.ALL, Message.REQUEST, 2));
    assertThat(queue(2)).isEqualTo("[P2@2]");
  }

  @Test
  void rule2QueuesARequestInTheTotalOrderAndAcknowledgesIt() {
    start(4, true);
    deliver(0, 1, Message.REQUEST, 7);
    deliver(0, 3, Message.REQUEST, 5);
    assertThat(deliver(0, 2, Message.REQUEST, 5)).endsWith(send(2, Message.ACK, 13));
    assertThat(queue(0)).isEqualTo("[P2@5, P3@5, P1@7]");
  }

  @Test
  void rule3DropsTheOwnRequestAndBroadcastsARelease() {
    start(2, false);
    deliver(0, 1, Message.REQUEST, 1);
    assertThat(give(0, Simple.RELEASE)).contains(send(Effect.Send.ALL, Message.RELEASE, 4));
    assertThat(queue(0)).isEqualTo("[P1@1]");
  }

  @Test
  void rule4DropsEveryRequestOfTheSender() {
    start(3, false);
    deliver(2, 0, Message.REQUEST, 2);
    deliver(2, 1, Message.REQUEST, 1);
    deliver(2, 0, Message.RELEASE, 1);
    assertThat(queue(2)).isEqualTo("[P1@1]");
  }

  @Test
  void rule5NeedsALaterMessageOfAnyKindFromEveryPeer() {
    start(3, true);
    give(0, Simple.REQUEST);
    deliver(0, 1, Message.REQUEST, 1);
    deliver(0, 2, Message.REQUEST, 2);
    assertThat(processes[0].phase()).as("P1's stamp was equal, not later").isEqualTo(Phase.WAITING);
    assertThat(deliver(0, 1, Message.ACK, 3)).endsWith(ok("acquire"));
  }

  @Test
  void aRestartForgetsTheQueueTheClockAndTheHold() {
    start(2, false);
    give(0, Simple.LOCAL);
    give(0, Simple.CRASH);
    give(0, Simple.RESTART);
    assertThat(queue(0)).isEqualTo("[]");
    assertThat(processes[0].clock()).isEqualTo(new Stamp.Scalar(0));
    assertThat(processes[0].phase()).isEqualTo(Phase.IDLE);
  }
}
