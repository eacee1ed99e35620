package dev.beforehand.faults.services.cuts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BurstSketchTest {
  @Test
  void aTlsRecordIsNotQuotedThoughItsBytesLookLikeWords() {
    String words = " AB 12 SET";
    assertThat(BurstSketch.of(words.getBytes(ISO_8859_1), "key")).isNotEmpty();
    assertThat(BurstSketch.of(("\027\003\003\000\012" + words).getBytes(ISO_8859_1), "key"))
        .isEmpty();
  }
}
