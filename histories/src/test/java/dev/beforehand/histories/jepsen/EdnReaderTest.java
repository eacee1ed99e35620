package dev.beforehand.histories.jepsen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.TestHistories;
import dev.beforehand.histories.util.PlainValues;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EdnReaderTest {
  private static final String CALL = "{:process 0, :type :invoke, :f :cas, :value [1 \"é\"]}";
  private static final String RETURN = "{:process 0, :type :ok, :f :cas, :value [1 \"é\"]}";

  private static History read(String text) {
    return TestHistories.read(EdnReader::read, TestHistories.bytes(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CALL + "\n" + RETURN + "\n",
        CALL + RETURN,
        "[" + CALL + "\n " + RETURN + "]",
        "(" + CALL + ", " + RETURN + ")",
        "\uFEFF" + CALL + "\r\n\r\n" + RETURN + "\r\n",
        "; a comment ]\r" + CALL + " #_{:process 9} " + RETURN + " ; and no line end",
        "#jepsen.history.Op" + CALL + "\n#jepsen.history.Op " + RETURN,
        CALL + "{:value (1 \"\\u00e9\")\n :F :cas\n :Type :OK\n :process 0}"
      })
  void readsEveryLayoutAlike(String text) {
    assertThat(TestHistories.summaries(read(text)))
        .containsExactly("0 invoke cas [1,\"é\"]", "0 ok cas [1,\"é\"]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          nil | null
          -12 | -12
          +7N | 7
          9223372036854775807 | 9223372036854775807
          9223372036854775808 | 9223372036854775808
          1.50M | 1.50
          [true false - a/b :c.d/e] | [true,false,"-","a/b","c.d/e"]
          "a\\"b\\\\\\n" | "a\\"b\\\\\\n"
          [\\] \\"] | ["]","\\""]
          `#{2 1}` | [1,2]
          {:b 1, [2] nil} | {"[2]":null,"b":1}
          [1/3 ##NaN #"a+"] | ["1/3","##NaN","a+"]
          `#object[java.io.IOException 0x1f "x"]` | ["java.io.IOException","0x1f","x"]
          `#:a{:b 1}` | {"b":1}
          """)
  void readsWhatClojurePrints(String edn, String json) {
    assertThat(PlainValues.json(EdnReader.value(edn))).isEqualTo(json);
  }

  @Test
  void readsTheSameHoweverTheBytesArrive() {
    String wide = "{:process 1 :type :invoke :f :write :value \"" + "ü\\\"".repeat(40_000) + "\"}";
    String text = (CALL + " ; note\r\n" + RETURN).repeat(700) + wide;
    InputStream trickle =
        new FilterInputStream(TestHistories.bytes(text)) {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return super.read(into, offset, Math.min(length, 3));
          }
        };
    History history = TestHistories.read(EdnReader::read, trickle);
    assertThat(history.events()).isEqualTo(read(text).events()).hasSize(1401);
    assertThat(history.value(1400)).isEqualTo("ü\"".repeat(40_000));
    assertThat(history.location(1400)).isEqualTo("h:701");
  }

  @Test
  void keepsFileOrderWhateverTheTimesSay() {
    History history =
        read(
            """
            {:process 0 :type :invoke :f :read :time 9 :key 4}
            {:process 0 :type :info :f :read :time 2 :key 4 :error [:timeout 1]}
            """);
    assertThat(RealTimeOrder.of(history).orElseThrow().source())
        .isEqualTo(RealTimeOrder.Source.FILE_ORDER);
    assertThat(history.key(0)).isEqualTo("4");
    assertThat(history.event(1).extra()).isEqualTo(Map.of("error", List.of("timeout", 1L)));
  }

  @Test
  void eachRoleOfTheNemesisHealsItsOwnFaults() {
    String twice =
        "{:process :nemesis :type :info :f [%1$s]}{:process :nemesis :type :info :f [%1$s]}";
    History history =
        read(
            twice.formatted(":storage :kill")
                + twice.formatted(":txn :kill")
                + CALL
                + twice.formatted(":storage :start")
                + RETURN);
    assertThat(history.faults())
        .extracting(f -> f.fault().detail(), f -> f.healed())
        .containsExactly(
            tuple("the nemesis ran kill on storage", 1),
            tuple("the nemesis ran kill on txn", History.NONE));
  }

  @Test
  void takesTheNemesisForFaultsFromStartToStop() {
    String start = "{:process :nemesis :type :info :f :start-partition :value :majority}";
    String stop = "{:process :nemesis :type :info :f :stop-partition}";
    String kill = "{:process :nemesis :type :info :f :kill}";
    History history = read(CALL + start + start + RETURN + kill + kill + CALL + stop + stop);
    assertThat(history.processes()).containsExactly("0");
    assertThat(history.faults())
        .extracting(f -> f.fault().detail(), f -> f.position(), f -> f.healed())
        .containsExactly(
            tuple("the nemesis ran start-partition: majority", 1, 3),
            tuple("the nemesis ran kill", 2, History.NONE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {:process 0 :type :ok :f :read | ends before the closing }
          {:process 0 :type :ok :value "a} | no closing quote
          {:process 0 :type :ok :value [1}} | unexpected }
          {:process 0 :type :ok :value} | unexpected }
          {:process 0 :type :done} | unknown type :done
          {:process 0 :f :read} | has no :type
          {:type :ok :f :read} | has no :process
          {:process 0 :type :ok :type :fail} | :type twice
          {:process 0 :type :ok 3 4} | are keywords
          {:process 0 :type :ok :token "a"} | :token must be an integer
          Exception in thread main | expected an operation
          """)
  void namesTheLineOfBadInput(String record, String problem) {
    assertThatThrownBy(() -> read(CALL + "\n\n" + record))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("h:3: ")
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "#_", "{:a "})
  void refusesEndlessNesting(String opening) {
    assertThatThrownBy(() -> read("{:value " + opening.repeat(100_000)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("nests deeper than the limit");
  }

  @Test
  void refusesTwoValuesForOne() {
    assertThatThrownBy(() -> EdnReader.value("a b")).hasMessageContaining("needs quotes");
  }

  @Test
  void escapesInStringsAreReadAsClojureWritesThem() {
    assertThat(EdnReader.value("\"\\\\n \\n \\\" \\$1 \\u0024 \\u005c \\u12 \\ud83d\\udd12\""))
        .isEqualTo("\\n \n \" $1 $ \\ u12 🔒");
  }
}
