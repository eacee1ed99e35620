package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.CausalGraph.Edge;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jgrapht.Graph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckerTest {
  /**
   * A history from lines such as "A send m1 clock=3" or "A ok acquire". Others are taken as JSON.
   */
  static History history(String script) {
    StringBuilder json = new StringBuilder();
    for (String line : script.replace(';', '\n').lines().map(String::strip).toList()) {
      json.append(line.startsWith("{") ? line : event(List.of(line.split(" ")))).append('\n');
    }
    return JsonReader.parse(json.toString());
  }

  private static String event(List<String> words) {
    StringBuilder json =
        new StringBuilder("{'process':'" + words.get(0) + "','type':'" + words.get(1) + "'");
    for (String word : words.subList(2, words.size())) {
      String field = words.get(1).matches("send|receive") ? "message" : "f";
      json.append(
          word.contains("=") ? ",'" + word.replace("=", "':") : ",'" + field + "':'" + word + "'");
    }
    return json.append('}').toString().replace('\'', '"');
  }

  static Finding check(String property, String script) {
    return Checker.check(history(script), property).findings().get(property);
  }

  private static String hold(String process) {
    return "%1$s invoke acquire; %1$s ok acquire; %1$s invoke release; %1$s ok release"
        .formatted(process);
  }

  @Test
  void followsAPathThroughUnstampedEventsAndARestart() {
    Finding finding =
        check(
            "clock-condition",
            "A local clock=5; A send m; B receive m; B crash; B restart; B local clock=5");
    assertThat(finding.violations().get(0).witness())
        .isEqualTo(new Witness.StampConflict(0, 5, List.of(0, 1, 2, 3, 4, 5)));
  }

  @Test
  void theGraphViewAnswersForTheHistoryAndRefusesChanges() {
    Graph<Integer, Edge> view =
        new CausalGraph(history("A send m; A local; B receive m")).asGraph();
    Edge message = new Edge(0, 2);
    assertThat(view.iterables().edges()).containsExactly(new Edge(0, 1), message);
    assertThat(view.containsEdge(0, 2)).isTrue();
    assertThat(view.getEdgeWeight(message)).isEqualTo(1);
    assertThat(view.getType().isDirected()).isTrue();
    assertThat(view.getType().isModifiable()).isFalse();
    assertThat(view.toString()).contains(message.toString());
    List<ThrowingCallable> changes =
        List.of(
            () -> view.addEdge(1, 2),
            () -> view.removeVertex(0),
            () -> view.setEdgeWeight(message, 2));
    changes.forEach(
        change -> assertThatThrownBy(change).isInstanceOf(UnsupportedOperationException.class));
  }

  @Test
  void catchesVectorsThatClaimTooMuch() {
    Finding finding =
        check("clock-condition", "A local clock={'A':1}; B local clock={'A':1,'B':1}");
    assertThat(finding.summary()).contains("did not happen before");
  }

  @Test
  void catchesARaceThatLuckHid() {
    String racy = hold("A") + "; A send m; " + hold("B") + "; B receive m";
    assertThat(check("exclusion", racy).summary())
        .startsWith("A and B could have held the lock together");
    assertThat(check("exclusion", hold("A") + "; A send m; B receive m; " + hold("B")).verdict())
        .isEqualTo(Verdict.HOLDS);
  }

  @Test
  void aCutFileCannotProveThatAHolderNeverReleased() {
    String start =
        "{\"beforehand\":1}; B invoke acquire time=4; B ok acquire time=5; B invoke release time=6;";
    String cut = start + "A invoke acquire time=1; A ok acquire time=2";
    assertThat(check("exclusion", cut).verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(check("exclusion", cut + "; A local time=7").verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(check("exclusion", cut + "; {\"end\":true}").verdict()).isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void aReleaseThatWasDroppedWithTheOnlyMessageIsNotHeldAgainstTheHolder() {
    String cut =
        "{\"beforehand\":1}; B invoke acquire; B ok acquire; B receive lost; B invoke release;";
    assertThat(check("exclusion", cut + hold("A")).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aCutFileKeepsItsLinksAndFollowsThemFromALostSend() {
    String holds = hold("A") + ";" + hold("B") + "; A send m; {\"link\":[3,5]}";
    String cut = "{\"beforehand\":1}; C receive lost;" + holds;
    assertThat(Checker.EXCLUSION.check(new Analysis(history(cut))).verdict())
        .isEqualTo(Verdict.HOLDS);
    assertThat(check("exclusion", cut).verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(history(cut + "; {\"link\":[0,5]}").processes()).containsExactly("A");
  }

  @Test
  void blamesTheCrashedPeerThatNeverAnswered() {
    Finding finding =
        check(
            "progress",
            """
            P1 invoke acquire; P1 send r f='REQUEST' to=['P0','P2']
            P0 receive r; P0 send a f='ACK' to='P1'; P0 crash; P1 receive a; P2 crash""");
    assertThat(finding.summary())
        .isEqualTo("P1 waits for ever: it needs an answer from P2, which crashed");
    assertThat(((Witness.Waiting) finding.violations().get(0).witness()).waits())
        .extracting(Witness.Wait::kind)
        .containsExactly(Witness.WaitKind.CRASH);
  }

  @Test
  void everyBuiltInPropertyButThoseOfProgressIsASafetyProperty() {
    assertThat(Checker.builtIn())
        .filteredOn(property -> !property.isSafety())
        .containsExactly(Checker.PROGRESS, Checker.EVENTUAL_LEADER);
  }

  @Test
  void aPropertyThatDoesNotSayIsNoSafetyProperty() {
    assertThat(Checker.listed("a-users-own").isSafety()).isFalse();
  }

  @Test
  void endlessRetriesViolateProgressOnlyAfterThePatience() {
    String script =
        "A invoke acquire time=10; {\"fault\":\"pause\",\"until\":50}; {\"end\":true,\"settled\":false,\"patience\":100,\"time\":%d}";
    assertThat(check("progress", script.formatted(149)).verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(check("progress", script.formatted(150)).verdict()).isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void stampsMustRiseOnlyAfterAReturn() {
    String overlapping = "A invoke stamp; B invoke stamp; A ok stamp value=2; B ok stamp value=%d";
    assertThat(check("stamp-order", overlapping.formatted(1)).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(check("stamp-order", overlapping.formatted(2)).summary()).contains("twice");
    assertThat(
            check(
                    "stamp-order",
                    "A invoke stamp; A ok stamp value=2; B invoke stamp; B ok stamp value=1")
                .summary())
        .startsWith("stamps went backwards");
  }

  @Test
  void nothingPassesByDefault() {
    assertThat(Checker.check(JsonReader.parse("")).verdict()).isEqualTo(Verdict.UNKNOWN);
    for (Property property : Checker.builtIn()) {
      assertThat(Checker.check(JsonReader.parse(""), property.name()).verdict())
          .isEqualTo(Verdict.UNKNOWN);
    }
    assertThat(Checker.check(history("A invoke acquire; A fail acquire")).verdict())
        .isEqualTo(Verdict.UNKNOWN);
    assertThat(
            Checker.check(history("{\"beforehand\":1,\"properties\":[\"mine\"]}; A local"))
                .verdict("mine"))
        .isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void countsViolationsBeyondThoseThatItShows() {
    Finding finding = check("clock-condition", "A local clock=1;".repeat(100) + "A local");
    assertThat(finding.count()).isEqualTo(99);
    assertThat(finding.violations()).hasSize(Finding.MAX_SHOWN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          A local; A receive y; A send x; B receive x; B send y | history:4: causal cycle
          A receive x; A send x                                 | history:1: causal cycle
          A local; A ok read                                    | history:2: this ok of read has no invocation
          A invoke acquire; A invoke acquire                    | history:2: process A calls acquire while
          A invoke acquire key=1; A ok acquire; A invoke release | history:3: give "key" on both
          """)
  void refusesHistoriesThatMakeNoSense(String script, String message) {
    assertThatThrownBy(() -> check("exclusion", script))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(message);
  }
}
