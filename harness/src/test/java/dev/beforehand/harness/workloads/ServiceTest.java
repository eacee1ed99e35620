package dev.beforehand.harness.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.CentralCounter;
import com.example.Counter;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.SavedSchedules;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' services and workloads, in the simulator and the model checker. */
class ServiceTest {
  /** A right register at P0 with one client, for tests to change. 0 stands for nil. */
  private static class OneServer implements Service<Long, Object> {
    record Reply(Request request, Object result) {}

    @Override
    public Traits traits() {
      return Traits.of(Workloads.register().withoutCas()).servers(1);
    }

    @Override
    public Long initial(Context<Object> context) {
      return 0L;
    }

    @Override
    public Long onCall(Long value, Request request, Context<Object> context) {
      context.send(0, request);
      return value;
    }

    @Override
    public Long onMessage(Long value, Received<Object> received, Context<Object> context) {
      if (received.message() instanceof Reply reply) {
        answer(reply, context);
        return value;
      }
      Request request = (Request) received.message();
      boolean reads = request.argument() == null;
      context.send(request.client(), new Reply(request, reads && value > 0 ? value : null));
      return reads || dropsWrite(value, context) ? value : (Long) request.argument();
    }

    void answer(Reply reply, Context<Object> context) {
      context.ok(reply.request(), reply.result());
    }

    @SuppressWarnings("UnusedVariable") // Subclasses read them.
    boolean dropsWrite(long value, Context<Object> context) {
      return false;
    }
  }

  private static OneServer droppingWrites(Function<Context<Object>, Boolean> when) {
    return new OneServer() {
      @Override
      boolean dropsWrite(long value, Context<Object> context) {
        return when.apply(context);
      }
    };
  }

  private static Experiment test(Service<?, ?> service) {
    return Beforehand.test(service).nodes(2).requests(3).runs(200).reportTo(null);
  }

  private static Report judge(Experiment experiment, boolean explores) {
    return explores ? experiment.explore(new Exploration().budget(0)) : experiment.run();
  }

  @Test
  void theManualsCounterIsJudgedByItsModel() {
    CentralCounter.check(50);
    Experiment counter =
        Beforehand.test(CentralCounter.class)
            .property(new Linearizable().model(new Counter()))
            .reportTo(null);
    judge(counter, true).assertHolds();
    judge(counter.faults("duplicate"), true).assertViolates("linearizable");
  }

  @Test
  void aClientTimesOutAndItsLateAnswerGoesToNoOtherCall() {
    Experiment slow = test(new OneServer()).faults("delay", "pause");
    slow.assertHolds();
    judge(slow, true).assertHolds();
    assertThat(IntStream.range(1, 60))
        .anyMatch(seed -> hasInfo(slow.seed(seed).runs(1).search().history().orElseThrow()));
  }

  private static boolean hasInfo(History history) {
    return IntStream.range(0, history.size()).anyMatch(at -> history.type(at) == EventType.INFO);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBugThatNeedsATimeoutIsFound(boolean explores) {
    // The client takes any reply for that to its latest call.
    Service<?, ?> careless =
        new Service<List<Object>, Object>() {
          private final OneServer server = new OneServer();

          @Override
          public Traits traits() {
            return server.traits();
          }

          @Override
          public List<Object> initial(Context<Object> context) {
            return List.of(0L);
          }

          @Override
          public List<Object> onCall(List<Object> state, Request request, Context<Object> context) {
            context.send(0, request);
            return List.of(request);
          }

          @Override
          public List<Object> onMessage(
              List<Object> state, Received<Object> received, Context<Object> context) {
            if (received.message() instanceof OneServer.Reply reply) {
              Request latest = (Request) state.get(0);
              context.ok(latest, latest.argument() == null ? reply.result() : null);
              return state;
            }
            return List.of(server.onMessage((Long) state.get(0), received, context));
          }
        };
    judge(
            test(careless).faults("pause").runs(Experiment.DEFAULT_RUNS).properties("linearizable"),
            explores)
        .assertViolates("linearizable");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTimeoutHidesNoCallThatIsNeverAnswered(boolean explores) {
    judge(test(new OneServer()).faults("loss"), explores).assertViolates("progress");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aServiceThatComesToRefuseEveryCallViolatesProgress(boolean explores) {
    OneServer tiring =
        new OneServer() {
          @Override
          void answer(Reply reply, Context<Object> context) {
            if (reply.request().number() == 0) {
              super.answer(reply, context);
            } else {
              context.info(reply.request());
            }
          }
        };
    Report report = judge(test(tiring), explores).assertViolates("progress");
    assertThat(report.verdict("linearizable")).isEqualTo(Verdict.HOLDS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBugBehindTwoDrawsIsFoundAndReplays(boolean explores) {
    Experiment rare =
        test(droppingWrites(context -> context.random(3) == 1 && context.random(4) == 3));
    Failure failure = judge(rare, explores).outcome().failure("linearizable").orElseThrow();
    assertThat(SavedSchedules.of(failure).moves())
        .anyMatch(move -> move.draws().equals(List.of(1, 3)));
    rare.replay(failure.replayFile().get()).assertViolates("linearizable");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBugBehindDrawsAtTheStartIsFoundAndReplays(boolean explores) {
    Experiment rare =
        test(
            new OneServer() {
              @Override
              public Long initial(Context<Object> context) {
                context.setTimer("idle", Duration.ofMillis(1 + context.random(20)));
                return context.random(5) == 3 ? 99L : 0L;
              }

              @Override
              public Long onTimer(Long value, String timer, Context<Object> context) {
                return value;
              }
            });
    Failure failure = judge(rare, explores).outcome().failure("linearizable").orElseThrow();
    assertThat(SavedSchedules.of(failure).firstDraws().get(1)).isEqualTo(3);
    rare.replay(failure.replayFile().get()).assertViolates("linearizable");
  }

  @Test
  void drawsThatCannotAllBeTriedProveNothing() {
    judge(test(droppingWrites(context -> context.random(100) == 100)), true).assertHolds();
    Report report = judge(test(droppingWrites(context -> context.random(1 << 30) == 77)), true);
    assertThat(report.verdict("linearizable")).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.findings().get("linearizable").reason()).contains("random numbers");
  }

  @Test
  void aWriteThatReturnsAValueIsTheHandlersFault() {
    OneServer chatty =
        new OneServer() {
          @Override
          void answer(Reply reply, Context<Object> context) {
            context.ok(reply.request(), reply.request().argument() == null ? null : true);
          }
        };
    assertThat(test(chatty).run().outcome().failure("handlers").orElseThrow().violation().summary())
        .contains("answered write with true, but a write or cas returns null");
  }

  @Test
  void rolesNeedEnoughProcesses() {
    OneServer crowded =
        new OneServer() {
          @Override
          public Traits traits() {
            return super.traits().servers(2);
          }
        };
    assertThatThrownBy(() -> test(crowded).run())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("too few");
  }
}
