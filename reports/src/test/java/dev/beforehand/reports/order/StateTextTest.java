package dev.beforehand.reports.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.reports.SampleHistories;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateTextTest {
  private final StateText text =
      new StateText(new DisplayOrder(SampleHistories.reorder().result().analysis()));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"term":1,"role":"F"}       | {"term":2,"role":"F"}       | term 1 → 2
          {"v":{"ts":1,"by":0}}       | {"v":{"ts":2,"by":0}}       | v.ts 1 → 2
          {"a":1,"gone":2}            | {"a":1,"new":[3]}           | new nil → [3]; gone 2 → nil
          {"log":["first entry","second entry"]} | {"log":["first entry","third"]} | log loses ["second entry"] and gains ["third"]
          ''                          | {"term":1,"log":[],"op":null} | term 1
          {"term":1}                  | {"term":1}                  | ''
          {"half                      | whole                       | {"half → whole
          Node[term=1, log=[first entry, second entry, third entry], role=F] | Node[term=2, log=[first entry, second entry, third entry], role=C] | term=1 → term=2; role=F → role=C
          log [first entry, second entry, third entry, fourth entry], waits | log [first entry, second entry, third entry, fourth entry] | waits → nothing
          """)
  void showsOnlyWhatChanged(String before, String after, String change) {
    assertThat(text.change(before, after)).isEqualTo(change);
  }
}
