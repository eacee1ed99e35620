package dev.beforehand.impl.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TimerNamesTest {
  /** Replay files name timers, so the numbering must not change. */
  @Test
  void aTimerGetsTheLowestNumberThatIsFreeInItsKind() {
    TimerNames names = new TimerNames();
    assertThat(List.of(names.take("a"), names.take("a"), names.take("b"), names.take("a")))
        .containsExactly("a", "a #2", "b", "a #3");
    names.release("a #2");
    names.release("a");
    assertThat(List.of(names.take("a"), names.take("a"), names.take("a")))
        .containsExactly("a", "a #2", "a #4");
  }
}
