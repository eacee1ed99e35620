package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitorTest {

  /** No get begins after a put has returned. Its memory is 0, 1 after a put, and 2 if violated. */
  private record NoGetAfterPut(boolean isSafety) implements Monitor<Integer> {
    @Override
    public String name() {
      return "no-get-after-put";
    }

    @Override
    public Integer initial() {
      return 0;
    }

    @Override
    public Integer step(Integer memory, CallEvent event) {
      return switch (event.f() + " " + event.type()) {
        case "put ok" -> Math.max(memory, 1);
        case "get invoke" -> 2 * memory;
        case "throw invoke" -> throw new IllegalStateException("its own bug");
        default -> memory;
      };
    }

    @Override
    public Optional<String> violation(Integer memory, boolean settled) {
      return memory > 1 ? Optional.of("a get began after a put") : Optional.empty();
    }
  }

  private static void call(HistoryBuilder history, String process, String f, long from, long to) {
    history.add(Event.of(process, EventType.INVOKE).f(f).time(from).build());
    history.add(Event.of(process, EventType.OK).f(f).time(to).build());
  }

  private static Verdict verdict(HistoryBuilder history, boolean isSafety) {
    return new NoGetAfterPut(isSafety).check(new Analysis(history.build())).verdict();
  }

  @ParameterizedTest
  @CsvSource({"15,HOLDS", "20,UNKNOWN", "25,VIOLATED"})
  void eventsComeInRealTimeAndATieDecidesNothing(long getBegins, Verdict expected) {
    for (List<String> fileOrder : List.of(List.of("put", "get"), List.of("get", "put"))) {
      HistoryBuilder history = History.builder();
      for (String f : fileOrder) {
        call(history, f + "ter", f, f.equals("put") ? 10 : getBegins, f.equals("put") ? 20 : 30);
      }
      assertThat(verdict(history, true)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"true,HOLDS", "false,UNKNOWN"})
  void onlyASafetyPropertyHoldsOfARunThatHasNotSettled(boolean isSafety, Verdict expected) {
    HistoryBuilder history = History.builder();
    call(history, "P0", "put", 1, 2);
    assertThat(verdict(history.end(Ending.UNSETTLED), isSafety)).isEqualTo(expected);
  }

  /** The last put to end is that of a process other than the one named. */
  private record LastIsNot(String process) implements Monitor<String> {
    @Override
    public String name() {
      return "last-is-not";
    }

    @Override
    public String initial() {
      return "";
    }

    @Override
    public String step(String last, CallEvent event) {
      return event.isOk() ? event.process() : last;
    }

    @Override
    public Optional<String> violation(String last, boolean settled) {
      return Optional.of("it was last").filter(any -> settled && last.equals(process));
    }
  }

  @ParameterizedTest
  @CsvSource({"3,P0,UNKNOWN", "3,P1,UNKNOWN", "3,P2,UNKNOWN", "3,P3,HOLDS", "60,P60,UNKNOWN"})
  void everyOrderOfATieCountsAndTooManyAreUnknown(int tied, String process, Verdict expected) {
    HistoryBuilder history = History.builder();
    for (int i = 0; i < tied; i++) {
      call(history, "P" + i, "put", i, 100);
    }
    assertThat(new LastIsNot(process).check(new Analysis(history.build())).verdict())
        .isEqualTo(expected);
  }

  @Test
  void aMonitorsOwnFailureIsNamed() {
    HistoryBuilder history = History.builder();
    call(history, "P0", "throw", 1, 2);
    assertThatThrownBy(() -> verdict(history, true))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("no-get-after-put", "its own bug");
  }
}
