package dev.beforehand.histories.shiviz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.TestHistories;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShiVizReaderTest {
  @Property(seed = "1978", tries = 200)
  void aClockIsReadAlikeWhateverCameBeforeIt(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> counts =
        List.of("7", "12", "3", "45", "0", "01", "1.0", "2e1", "-1", "", "9".repeat(19));
    List<String> layouts =
        List.of(
            "{'a':%s, 'b':%s}",
            "{'b':%s,'a' : %s }",
            "{'a':%s, 'a':%s}",
            "{'a:1':%s, '\\u0062':%s}",
            "{'a':%s, 'b':%s}}");
    String layout = layouts.get(0);
    VectorClockParser parser = new VectorClockParser();
    for (int i = 0; i < 20; i++) {
      layout = random.nextInt(5) == 0 ? layouts.get(random.nextInt(layouts.size())) : layout;
      Object[] two =
          random
              .ints(2, 0, random.nextBoolean() ? 4 : counts.size())
              .mapToObj(counts::get)
              .toArray();
      String clock = layout.replace('\'', '"').formatted(two);
      assertThat(vectorOrError(parser, clock))
          .as(clock)
          .isEqualTo(vectorOrError(new VectorClockParser(), clock));
    }
  }

  private static String vectorOrError(VectorClockParser parser, String clock) {
    try {
      return parser.parse(clock).toString();
    } catch (InputException e) {
      return e.toString();
    }
  }

  private static final String OWN = "(?<host>\\S*) (?<clock>{.*})\\n(?<event>.*)\n";
  private static final String LOG = "a {\"a\":1}\nping\nb {\"a\":1, \"b\":1}\npong\n";

  private static Map<String, ShiVizExecution> executions(
      String text, String pattern, String delimiter) throws IOException {
    Map<String, ShiVizExecution> executions = new LinkedHashMap<>();
    new ShiVizReader(TestHistories.bytes(text), "h", pattern, delimiter).addTo(executions);
    return executions;
  }

  private static History read(String text, String pattern) throws IOException {
    return executions(text, pattern, null).get("").history();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        LOG,
        OWN + LOG,
        OWN + "\n" + LOG,
        "\uFEFFa {\"a\":1}\r\nping\r\n\r\nb {\"b\":1,\"a\":1}\r\npong",
        "a {\"a\":1, \"b\":0}\nping\nb {\\\"a\\\":1, \\\"b\\\":1}\npong\n",
        "a {\"a\":1}\nping \nb {\"a\":1, \"b\":1} \t\npong\n",
        "(?<event>\\w+) at (?<host>\\w) (?<clock>.*)\n\nping at a {\"a\":1}\npong at b"
            + " {\"a\":1,\"b\":1}"
      })
  void readsEveryLayoutAlike(String text) throws IOException {
    History history = read(text, null);
    assertThat(TestHistories.summaries(history))
        .containsExactly("a local ping null", "b local pong null");
    assertThat(history.links()).containsExactly(new History.CausalLink(0, 1));
  }

  @Test
  void ordersAHostsEventsByItsOwnEntry() throws IOException {
    History history = read("a {\"a\":2}\nsecond\na {\"a\":1}\nfirst\n", null);
    assertThat(TestHistories.summaries(history))
        .containsExactly("a local first null", "a local second null");
    assertThat(history.location(0)).isEqualTo("h:3");
  }

  @Test
  void keepsALastEventThatEndsWithItsClock() throws IOException {
    assertThat(read(LOG + "b {\"b\":2}", null).size()).isEqualTo(3);
  }

  @Test
  void readsJavaScriptsExpressions() throws IOException {
    String pattern = "(?<log_level>[[A-Z\\]]{3,}) (?<host>[^]) (?<clock>{[^}]*}) (?<event>.*)";
    Event event = read("[INFO] a {\"a\":1} up\n", pattern).event(0);
    assertThat(event.f()).isEqualTo("up");
    assertThat(event.extra()).isEqualTo(Map.of("log_level", "[INFO]"));
  }

  @Test
  void splitsExecutionsAtTheDelimiter() throws IOException {
    String delimiter = "^=== (?<trace>.*) ===$";
    String text = "=== x ===\n" + LOG + "=== y ===\n" + LOG + "=== x ===\n" + LOG;
    assertThat(executions(text, null, delimiter).keySet()).containsExactly("x", "y", "x #3");
    assertThat(executions(OWN + delimiter + "\n" + text, null, null)).hasSize(3);
  }

  @Test
  void refusesAnExecutionInWhichNothingMatches() throws IOException {
    ShiVizExecution second = executions(LOG + "---\nnoise\n", null, "^---$").get("execution 2");
    assertThatThrownBy(second::history).hasMessageContaining("(execution 2): no line matches");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a {"a":3} | a gap in a's clock
          a {"a":1} | a's own entry is 1 here, and also at h:1; if the log has several runs
          c {"a":1} | no entry for its own host
          a {"a":2, "b":2} | names event 2 of b, of which the log has only 1
          a {"a":2, "c":1} | of which the log has none
          a {a:2} | not a JSON object
          a {"a":2} {"b":1} | not a JSON object
          """)
  void namesTheLineOfABadClock(String line, String problem) {
    assertThatThrownBy(() -> read(LOG + line + "\nevent\n", null))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("h:5: ")
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (?<host>z) (?<clock>.*) (?<event>.*) | no line matches
          (?<host>.*) (?<clock>.*) | needs the groups
          (?<host>.* | not a regular expression
          """)
  void refusesAPatternThatFindsNothing(String pattern, String problem) {
    assertThatThrownBy(() -> read(LOG, pattern))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(problem);
  }
}
