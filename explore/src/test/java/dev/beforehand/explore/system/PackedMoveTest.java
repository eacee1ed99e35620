package dev.beforehand.explore.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.run.Move;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PackedMoveTest {
  @ParameterizedTest
  @EnumSource
  void everyKindFitsItsBitsAndIsNotTakenForADrawing(Move.Kind kind) {
    int move = PackedMove.of(kind, 2, 14, 7);

    assertThat(PackedMove.isDrawing(move)).isFalse();
    assertThat(PackedMove.kind(move)).isEqualTo(kind);
    assertThat(PackedMove.process(move)).isEqualTo(2);
  }
}
