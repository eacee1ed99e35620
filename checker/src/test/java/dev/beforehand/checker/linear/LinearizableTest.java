package dev.beforehand.checker.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearizableTest {
  private static Linearizable by(String model) {
    return new Linearizable().model(Models.named(model));
  }

  private static String steps(int count, IntFunction<String> step) {
    return IntStream.range(0, count).mapToObj(step).collect(Collectors.joining("; ", "", "; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          register | a does write 1; b does read nil | VIOLATED
          register | a invoke write 1; b does read nil; a ok write 1 | HOLDS
          register | a invoke write 1; b does read 1; b does read nil; a ok write 1 | VIOLATED
          register | a invoke write 1; a fail write 1; b does read 1 | VIOLATED
          register | a invoke write 1; a info write :timed-out; b does write 2; b does read 1 | HOLDS
          register | a invoke write 1; b does read 1; b does write 2; b does read 1 | VIOLATED
          register | b does read 1; a invoke write 1 | VIOLATED
          register | a does write 1.0; b does read 1 | HOLDS
          register | a does write "1"; b does read 1 | VIOLATED
          register | a does write {:x 1 :y #{2 3}}; b does read {:y #{3 2} :x 1} | HOLDS
          register | a invoke write 1; a info write 1; b invoke read; b fail read | UNKNOWN
          cas-register | a does cas [nil 1]; b does cas [1 2]; a does read 2 | HOLDS
          cas-register | a does write 1; a does cas [1 2]; b does cas [1 3] | VIOLATED
          cas-register | a does write 1; b invoke write 1; c invoke write 2; a does cas [1 3]; c ok write 2; a does read 3 | HOLDS
          kv | a does get ""; a does append "x"; b does append "y"; a does get "xy" | HOLDS
          kv | a does append "x"; b does append "y"; a does get "yx" | VIOLATED
          multi-register | a invoke txn [[:w 0 1] [:w 1 1]]; b does txn [[:r 0 1] [:r 1 nil]] | VIOLATED
          mutex | a does acquire; b does release; b does acquire | HOLDS
          owned-mutex | a does acquire; b does release | VIOLATED
          owned-mutex | a does acquire; a does acquire | VIOLATED
          reentrant-mutex | a does acquire; a does acquire; a does release; a does release | HOLDS
          reentrant-mutex | a does acquire; a does acquire; a does release; b does acquire | VIOLATED
          """)
  void followsJepsensRules(String model, String script, Verdict verdict) {
    assertThat(by(model).check(OperationScript.of(script)).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"69, HOLDS", "3, VIOLATED"})
  void keepsMoreThan64OperationsOpen(int seen, Verdict verdict) {
    String script =
        "x does write -1; "
            + steps(70, i -> i + " invoke cas [" + (i - 1) + " " + i + "]")
            + "x does read 67; x does read "
            + seen
            + "; "
            + steps(70, i -> i + " ok cas")
            + "x does read 69";
    assertThat(by("cas-register").check(OperationScript.of(script)).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"1, HOLDS", "2, VIOLATED"})
  void letsATimeoutTakeEffectOnceAndLongAfter(int times, Verdict verdict) {
    String script =
        "a invoke append \"x\"; a info append; "
            + steps(300, i -> "b does put \"" + i + "\"")
            + steps(times, i -> "b does put \"y\"; b does get \"yx\"")
            + "b does put \"z\"";
    assertThat(by("kv").check(OperationScript.of(script)).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a does write 1; a does read 1 | register
          a does write 1; a does cas [1 2] | cas-register
          a does txn [[:write 0 1]] | multi-register
          a does put "x" | kv
          a does acquire; a does release | mutex
          """)
  void takesTheModelThatTheOperationsNameAndSaysSo(String script, String model) {
    assertThat(new Linearizable().check(OperationScript.of(script)).reason())
        .isEqualTo("model " + model + ", going by the operations");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | a does write 1; a does enqueue 1 | history:3: there is no model for this workload
          | a does acquire; a does acquire | history:3: this process takes a lock that it already
          | a invoke read [0 nil]; a ok read [0 1] | give --independent
          | a does write [0 1]; a does cas [0 [1 2]] | give --independent
          register | a does write 1; b ok read 1 | history:3: this ok of read has no invocation
          register | a does read; a invoke cas [1 2]; a fail cas | history:3: model register: unknown
          cas-register | a does cas 1 | [from to], not 1
          kv | a does append 1 | append takes a string
          multi-register | a does txn [[:append 0 1]] | a txn is a list of
          """)
  void namesBadInput(String model, String script, String problem) {
    Linearizable property = model == null ? new Linearizable() : by(model);
    assertThatThrownBy(() -> property.check(OperationScript.of(script)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @CsvSource({"1, HOLDS", "null, VIOLATED"})
  void keepsAProcessInOrderWithinOneInstantWhileItHasAnotherCallOpen(String seen, Verdict verdict) {
    String records =
        """
        {"process":0,"type":"invoke","f":"write","value":1,"time":1}
        {"process":0,"type":"invoke","f":"cas","value":[1,2],"time":1}
        {"process":0,"type":"ok","f":"write","time":2}
        {"process":0,"type":"invoke","f":"read","time":2}
        {"process":0,"type":"ok","f":"read","value":%s,"time":3}
        {"process":0,"type":"ok","f":"cas","time":4}
        """;
    Analysis history = new Analysis(JsonReader.parse(records.formatted(seen)));
    assertThat(by("cas-register").check(history).verdict()).isEqualTo(verdict);
  }

  @Test
  void startsAtTheInitialValue() {
    Analysis history = OperationScript.of("a does read 0");
    assertThat(new Linearizable().check(history).reason()).contains("--initial 0");
    assertThat(by("register").check(history).verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(new Linearizable().initial(0).check(history).verdict()).isEqualTo(Verdict.HOLDS);
    assertThatThrownBy(() -> Models.named("mutex", 0)).hasMessageContaining("no initial value");
  }

  @Test
  void judgesKeysApart() {
    String script = "a does write@x 1; a does write@y 2; b does read@x ";
    assertThat(by("register").check(OperationScript.of(script + 1)).verdict())
        .isEqualTo(Verdict.HOLDS);
    assertThat(by("register").check(OperationScript.of(script + 2)).summary())
        .startsWith("b's read → 2 on key x does not fit");
  }

  @Test
  void isUnknownPastTheBudgetAndSaysHowFarItCame() {
    Analysis hard =
        OperationScript.of(
            "x does txn [[:w :x 0]]; "
                + steps(40, i -> i + " invoke txn [[:w " + i + " 1]]")
                + "x does txn [[:r :x 1]]; "
                + steps(40, i -> i + " ok txn [[:w " + i + " 1]]")
                + "x does txn [[:w :x 0]]");
    Finding full = new Linearizable().budget(new Budget(Duration.ofDays(1), 2 << 20)).check(hard);
    assertThat(full.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(full.reason())
        .isEqualTo(
            "the search reached its memory limit of 2 MB: 1 of the 43 operations that succeeded fit"
                + " model multi-register, and it had found no place yet for x's txn at history:44");
    Finding late =
        new Linearizable().budget(new Budget(Duration.ofMillis(5), 1L << 40)).check(hard);
    assertThat(late.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(late.reason()).startsWith("the search reached its time limit of 5 ms");
  }

  @Test
  void findsAViolationBesideAKeyThatIsTooHard() {
    String script =
        steps(40, i -> i + " invoke txn@0 [[:w " + i + " 1]]")
            + "x does txn@0 [[:r :x 1]]; x does txn@1 [[:r :x 1]]";
    Budget small = new Budget(Duration.ofDays(1), 2 << 20);
    assertThat(new Linearizable().budget(small).check(OperationScript.of(script)).summary())
        .contains("on key 1 does not fit");
  }

  @Test
  void isUnknownWhereTheMissingWriteMayHaveBeenCutOff() {
    String read =
        """
        {"beforehand":1}
        {"process":0,"type":"invoke","f":"read","time":1}
        {"process":0,"type":"ok","f":"read","value":1,"time":2}
        """;
    assertThat(by("register").check(new Analysis(JsonReader.parse(read))).verdict())
        .isEqualTo(Verdict.UNKNOWN);
    Analysis whole = new Analysis(JsonReader.parse(read + "{\"end\":true}"));
    assertThat(by("register").check(whole).verdict()).isEqualTo(Verdict.VIOLATED);
  }
}
