package dev.beforehand.checker.clocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The properties of clocks, on recorded stamps of every type. */
class AnyStampTest {
  private static History read(String lines) {
    return JsonReader.parse(lines.replace('\'', '"'));
  }

  private static Finding check(String property, String lines) {
    return Checker.check(read(lines), property).findings().get(property);
  }

  private static String call(String process, String value, String more) {
    return "{'process':'%1$s','type':'invoke','f':'stamp'%3$s}\n{'process':'%1$s','type':'ok','f':'stamp','value':%2$s%3$s}\n"
        .formatted(process, value, more);
  }

  private static String message(String sent, String received) {
    return "{'process':'A','type':'send','message':'m','clock':%s}\n{'process':'B','type':'receive','message':'m','clock':%s}\n"
        .formatted(sent, received);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      '9'                                    | '10'
      1                                      | 1.5
      1.5                                    | 2
      1800000000.000000001                   | 1800000000.000000002
      9223372036854775807                    | 9223372036854775808
      [7,9]                                  | [7,10]
      [7,9]                                  | [7,9,'a']
      [7,9,'b']                              | [7,10,'a']
      '01ARZ3NDEKTSV4RRFFQ69G5F9Z'           | '01ARZ3NDEKTSV4RRFFQ69G5FA0'
      '01900000-0001-7a00-a000-000000000001' | '01900000-0001-7B00-A000-000000000001'
      'ffffffff-0001-11f0-a000-000000000001' | '00000000-0002-11f0-a000-000000000001'
      '2027-01-01T01:00:00+01:00'            | '2027-01-01T00:00:00.5Z'
      """)
  void eachPropertyKnowsWhichStampIsSmaller(String low, String high) {
    for (List<String> pair : List.of(List.of(low, high), List.of(high, low), List.of(low, low))) {
      Verdict expected = pair.equals(List.of(low, high)) ? Verdict.HOLDS : Verdict.VIOLATED;
      String calls = call("A", pair.get(0), "") + call("A", pair.get(1), "");
      assertThat(check("stamp-order", calls).verdict()).isEqualTo(expected);
      assertThat(check("monotonic", calls).verdict()).isEqualTo(expected);
      assertThat(check("clock-condition", message(pair.get(0), pair.get(1))).verdict())
          .isEqualTo(expected);
    }
  }

  @Test
  void digitsThatMayBeTextOrNumbersAreUnknown() {
    assertThat(check("clock-condition", message("'1700-9'", "'1700-10'")).reason()).contains("pad");
    assertThat(check("clock-condition", message("'1701-1'", "'1700-10'")).verdict())
        .isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void stampsThatCannotBeComparedAreRefusedWithTheirLine() {
    assertThatThrownBy(() -> read(message("1", "'a'")))
        .hasMessageContaining(":2")
        .hasMessageContaining("mixed");
    for (String other : List.of("'a'", "[1]", "{'a':1}", "null")) {
      assertThatThrownBy(() -> check("stamp-order", call("A", "1", "") + call("A", other, "")))
          .isInstanceOf(InputException.class)
          .hasMessageContaining(":4");
    }
  }

  @Test
  void eachGeneratorPromisesOnlyItsOwnOrder() {
    String format = call("A", "5", "%1$s") + call("B", "1", "%1$s") + call("A", "6", "%1$s");
    assertThat(check("monotonic", format.formatted("")).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(check("monotonic", format.formatted(",'generator':'g'")).summary())
        .isEqualTo("ids went backwards: B asked after A had been given 5, and was given 1");
  }

  @ParameterizedTest
  @CsvSource({
    "=<|, >=|, ||=, false, HOLDS",
    "=<<, >=<, >>=, false, HOLDS",
    "=<<, >=<, >>=, true, VIOLATED",
    "=<|, >=<, |>=, false, VIOLATED",
    "=<|, <=|, ||=, false, VIOLATED",
    "=||, |=|, ||=, false, VIOLATED"
  })
  void aRecordedComparisonIsCheckedAgainstHappenedBefore(
      String sent, String received, String apart, boolean exact, Verdict expected) {
    String lines =
        "{'beforehand':1,'detectsConcurrency':"
            + exact
            + "}\n"
            + message("'z','compared':'" + sent + "'", "'y','compared':'" + received + "'")
            + "{'process':'C','type':'local','clock':'x','compared':'"
            + apart
            + "'}\n{'end':true}";
    assertThat(check("clock-condition", lines).verdict()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "12:00:00, 12:00:59, 0, HOLDS",
    "12:00:00, 12:01:01, 0, VIOLATED",
    "12:00:00, 12:01:01, 2000, HOLDS",
    "12:00:00, 11:58:59, 2000, VIOLATED",
    "13:00:00, 13:00:00, 0, HOLDS",
    "13:00:00, 13:02:00, 0, VIOLATED",
    "11:00:00, 11:00:00, 0, HOLDS"
  })
  void aStampIsNearToSomeClock(String otherClock, String told, int folded, Verdict expected) {
    String lines =
        """
        {'process':'A','type':'local','time':'2027-01-01T12:00:00Z','physical':'2027-01-01T%sZ'}
        {'process':'B','type':'local','time':'2027-01-01T12:00:00Z','clock':'2027-01-01T%sZ-0001-b','folded':%d}
        """
            .formatted(otherClock, told, folded);
    assertThat(check("near-time", lines).verdict()).isEqualTo(expected);
  }

  @Test
  void onlyAReceiptMayLagBehindTheTime() {
    String now = "'2027-01-01T12:00:00Z','time':'2027-01-01T12:00:00Z'";
    String stale = "'2027-01-01T12:00:01Z','time':'2027-01-01T13:00:00Z'";
    assertThat(check("near-time", message(now, stale)).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(check("near-time", message(stale, stale)).verdict()).isEqualTo(Verdict.VIOLATED);
  }

  /** The examples of RFC 9562, appendix A. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "C232AB00-9414-11EC-B3C8-9F6BDECED846",
        "1EC9414C-232A-6B00-B3C8-9F6BDECED846",
        "017F22E2-79B0-7CC3-98C4-DC0C0C07398F"
      })
  void aUuidTellsItsTime(String uuid) {
    assertThat(
            check("near-time", call("A", "'" + uuid + "'", ",'time':'2022-02-22T20:22:22Z'"))
                .summary())
        .contains("2022-02-22T19:22:22Z, which is 1 h behind");
  }

  @net.jqwik.api.Property(tries = 100, seed = "1")
  void monotonicAgreesWithComparingAllPairs(@ForAll long seed) {
    Random random = new Random(seed);
    int[][] calls = new int[5][];
    StringBuilder lines = new StringBuilder();
    boolean broken = false;
    for (int i = 0; i < calls.length; i++) {
      int[] call = {random.nextInt(3), random.nextInt(2), 7 + i + random.nextInt(3)};
      calls[i] = call;
      lines.append(
          call("P" + call[0], "'" + call[2] + "'", ",'time':" + i + ",'generator':" + call[1]));
      broken |=
          Arrays.stream(calls, 0, i).anyMatch(other -> other[1] == call[1] && other[2] >= call[2]);
    }
    assertThat(check("monotonic", lines.toString()).verdict())
        .isEqualTo(broken ? Verdict.VIOLATED : Verdict.HOLDS);
  }
}
