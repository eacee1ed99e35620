package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Protocols that break a rule of the API, each of which must be told which handler did. */
class GuardsTest {
  @TempDir Path out;

  /** A lock that is not meant to be right: each process greets the others and takes it. */
  abstract static class Greeter implements Protocol<List<String>, String> {
    @Override
    public List<String> initial(Context<String> context) {
      return new ArrayList<>();
    }

    @Override
    public List<String> onRequest(List<String> state, Context<String> context) {
      context.broadcast("HELLO");
      context.grant();
      return state;
    }

    @Override
    public Traits traits() {
      return Traits.lock().judgedFor("progress");
    }
  }

  private interface Handler {
    void handle(List<String> state, Received<String> received, Context<String> context);
  }

  private Experiment onMessage(Handler handler) {
    return onMessage(Traits.lock().judgedFor("progress"), handler);
  }

  private Experiment onMessage(Traits traits, Handler handler) {
    return Beforehand.test(
            new Greeter() {
              @Override
              public List<String> onMessage(
                  List<String> state, Received<String> received, Context<String> context) {
                handler.handle(state, received, context);
                return state;
              }

              @Override
              public Traits traits() {
                return traits;
              }
            })
        .runs(20)
        .reportTo(out);
  }

  private static String complaint(Experiment experiment) {
    Report report = experiment.assertViolates(Checker.HANDLERS);
    Failure failure = report.outcome().failures().get(0);
    assertThat(report.outcome().hasUnexpectedFailure()).isTrue();
    assertThat(failure.violation().summary())
        .matches("(?s)P\\d's onMessage \\(HELLO from P\\d\\) .*");
    assertThat(Checker.check(JsonReader.read(report.files().get(0).history())).violations())
        .first()
        .isEqualTo(failure.violation());
    return failure.violation().summary();
  }

  @Test
  void aThrowIsReportedWithTheShortestHistoryThatLedThere() {
    Experiment experiment =
        onMessage(
            (state, received, context) -> {
              throw new IllegalStateException("boom");
            });
    assertThat(complaint(experiment))
        .contains("threw java.lang.IllegalStateException: boom (at GuardsTest.java:");
    List<Event> events = experiment.search().history().orElseThrow().events();
    assertThat(events)
        .extracting(Event::type)
        .containsExactly(EventType.INVOKE, EventType.SEND, EventType.OK, EventType.RECEIVE);
  }

  @Test
  void anErrorIsAThrowLikeAnyOther() {
    Handler unfinished =
        (state, received, context) -> {
          throw new Error("to do");
        };
    assertThat(complaint(onMessage(unfinished))).contains("threw java.lang.Error: to do");
  }

  @Test
  void traitsThatAreMissingAreNamed() {
    assertThatThrownBy(() -> onMessage(null, (state, received, context) -> {}).search())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("traits() of");
  }

  @Test
  void aStepThatIsNotDeterministic() {
    AtomicInteger calls = new AtomicInteger();
    assertThat(
            complaint(
                onMessage(
                    (state, received, context) ->
                        context.setTimer("t" + calls.incrementAndGet(), Duration.ofDays(1)))))
        .contains("is not deterministic");
  }

  @Test
  void aStateChangedInPlace() {
    assertThat(complaint(onMessage((state, received, context) -> state.add("x"))))
        .contains("changed its state in place");
  }

  @Test
  void aGrantThatNobodyAskedFor() {
    assertThat(complaint(onMessage((state, received, context) -> context.grant())))
        .contains("grant that nobody asked for");
  }

  @Test
  void aSendToAnUnknownProcess() {
    assertThat(
            complaint(
                onMessage((state, received, context) -> context.send(context.nodes(), "HELLO"))))
        .contains("sent to the unknown process");
  }

  @Test
  void aHandlerThatNeverReturns() {
    Handler sleeper =
        (state, received, context) -> {
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        };
    assertThat(complaint(onMessage(sleeper).handlerLimit(Duration.ofMillis(300))))
        .contains("never ends");
  }

  @Test
  void aHandlerThatNeverStopsSending() {
    Handler sender =
        (state, received, context) -> Stream.generate(() -> "HELLO").forEach(context::broadcast);
    assertThat(complaint(onMessage(sender))).contains("never ends");
  }

  @Test
  void aFloodThatGrows() {
    assertThat(complaint(onMessage((state, received, context) -> context.broadcast("HELLO"))))
        .contains("flood that never ends");
  }

  @Test
  void aFloodThatStaysLevelUnlessItIsMeant() {
    Handler echo = (state, received, context) -> context.send(received.from(), "HELLO");
    assertThat(complaint(onMessage(echo).nodes(2).requests(1)))
        .contains("flood that never ends", "neverQuiet");
    onMessage(Traits.lock().judgedFor("progress").neverQuiet(), echo)
        .nodes(2)
        .requests(1)
        .assertHolds();
  }

  @Test
  void messagesThatAreMeantToGoOnAreNoFloodEvenIfTheyTakeNoTime() {
    Handler spinner = (state, received, context) -> context.send(context.self(), "HELLO");
    Outcome outcome =
        onMessage(Traits.lock().judgedFor("progress").neverQuiet(), spinner)
            .nodes(2)
            .requests(1)
            .runs(1)
            .search();
    assertThat(outcome.failures()).isEmpty();
  }
}
