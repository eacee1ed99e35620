package dev.beforehand.histories.util;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextFormatTest {
  @Test
  void onlyOneIsSingular() {
    assertThat(TextFormat.count(0, "run")).isEqualTo("0 runs");
    assertThat(TextFormat.count(1, "run")).isEqualTo("1 run");
    assertThat(TextFormat.count(2000, "process")).isEqualTo("2,000 processes");
  }

  @Test
  void clippingKeepsBothEndsAndWholeCharacters() {
    assertThat(TextFormat.clip("abcdefghi", 9)).isEqualTo("abcdefghi");
    assertThat(TextFormat.clip("abcdefghijklmnop", 9)).isEqualTo("abcde...nop");
    assertThat(TextFormat.clip("🔒".repeat(20), 6)).isEqualTo("🔒🔒🔒...🔒🔒");
  }
}
