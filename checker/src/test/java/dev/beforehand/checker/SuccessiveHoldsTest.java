package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both clients ask at 0. A holds from 10 to 20 with token 2, and B from some time to 40 with 1. */
class SuccessiveHoldsTest {
  @ParameterizedTest
  @CsvSource({
    "30,   ,   ,      , VIOLATED",
    "30, 50, 50,      , VIOLATED",
    "30, 50, 50, pause, VIOLATED",
    // The holds overlap.
    "15,   ,   ,      , HOLDS",
    // B's grant arrives after its lease, B outlasts its lease, or A does.
    "30, 50, 25,      , HOLDS",
    "30, 50, 35,      , HOLDS",
    "30, 15, 50,      , HOLDS",
    // B may be stale without knowing it.
    "30, 50, 50,  skew, HOLDS",
    "30,   ,   , pause, HOLDS"
  })
  void theLaterHasTheHigherTokenUnlessOneMayBeStale(
      long grantOfB,
      @Nullable Long leaseOfA,
      @Nullable Long leaseOfB,
      @Nullable String fault,
      Verdict expected) {
    HistoryBuilder history = History.builder();
    if (fault != null) {
      history.fault(new AppliedFault(fault, List.of("B"), null, 5L, 25L, "B was struck"));
    }
    hold(history, "A", 10, 20, 2, leaseOfA);
    hold(history, "B", grantOfB, 40, 1, leaseOfB);

    assertThat(Checker.FENCING.check(new Analysis(history.build())).verdict()).isEqualTo(expected);
  }

  private static void hold(
      HistoryBuilder history, String client, long from, long to, long token, @Nullable Long lease) {
    history.add(Event.of(client, EventType.INVOKE).f(Event.ACQUIRE).time(0L).build());
    history.add(
        Event.of(client, EventType.OK)
            .f(Event.ACQUIRE)
            .token(token)
            .lease(lease)
            .time(from)
            .build());
    history.add(Event.of(client, EventType.INVOKE).f(Event.RELEASE).time(to).build());
  }
}
