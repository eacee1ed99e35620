package dev.beforehand.faults.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.run.Run;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class HandlerHeartbeatTest {
  private static final Duration WAITED = Duration.ofSeconds(1);

  @Test
  void aHandlerThatReturnsAfterItWasGivenUpLeavesTheHistoryAlone() throws Exception {
    List<Run> taken = new ArrayList<>();
    List<Integer> sizes = new ArrayList<>();
    simulate(
        () -> {
          assertThat(poll()).isEmpty();
          poll().ifPresent(taken::add);
          sizes.add(taken.get(0).history().size());
        },
        run -> assertThatThrownBy(run::run).isInstanceOf(CancellationException.class));
    assertThat(taken).hasSize(1);
    assertThat(taken.get(0).history().size()).isEqualTo(sizes.get(0));
  }

  @Test
  void aCallThatHasReturnedCannotBeGivenUp() throws Exception {
    simulate(
        () -> assertThat(poll()).isEmpty(),
        run -> {
          run.run();
          assertThat(poll()).isEmpty();
          assertThat(poll()).isEmpty();
        });
  }

  /** With no time allowed, a call is abandoned by the second poll that sees it. */
  private static Optional<Run> poll() {
    return HandlerHeartbeat.ofSimulator()
        .abandonIfStuck(Duration.ZERO)
        .map(end -> end.apply(WAITED));
  }

  /** Uses a thread of its own, since a heartbeat that was abandoned stays with its thread. */
  private static void simulate(Runnable onRequest, Consumer<Runnable> test) throws Exception {
    Protocol<String, String> protocol =
        new Protocol<>() {
          @Override
          public String initial(Context<String> context) {
            return "";
          }

          @Override
          public String onRequest(String state, Context<String> context) {
            onRequest.run();
            context.grant();
            return state;
          }

          @Override
          public String onMessage(
              String state, Received<String> received, Context<String> context) {
            return state;
          }
        };
    Simulator simulator = new Simulator(new StepFunction(protocol, new LamportClock(), 2));
    Runnable run =
        () -> simulator.run(new ScenarioGenerator(2, 1, Set.of(), 1).generate(1), Header.NONE);
    FutureTask<Void> task = new FutureTask<>(() -> test.accept(run), null);
    new Thread(task).start();
    task.get();
  }
}
