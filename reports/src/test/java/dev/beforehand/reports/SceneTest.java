package dev.beforehand.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.histories.History;
import java.io.StringReader;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** What a report says of random histories, against slow and obvious ways to work it out. */
class SceneTest {
  @Provide
  Arbitrary<History> histories() {
    return histories(Arbitraries.of(true, false));
  }

  @Provide
  Arbitrary<History> withMessages() {
    return histories(Arbitraries.just(true)).filter(History::hasMessages);
  }

  private static Arbitrary<History> histories(Arbitrary<Boolean> messages) {
    return Combinators.combine(
            Arbitraries.longs(),
            Arbitraries.integers().between(1, 14).map(RandomRun::names),
            Arbitraries.of(0, 1, 3, 12, 30, 60, 400),
            messages,
            Arbitraries.of(true, false))
        .as(RandomRun::of);
  }

  @Property(tries = 40, seed = "1")
  void everyStoryShowsItsWitnessInEveryForm(@ForAll("histories") History history) throws Exception {
    for (Story story : RandomRun.stories(history)) {
      Account account = new Account(story);
      Scene scene = account.first;
      assertThat(scene.proof.culprits).allMatch(event -> scene.number(event) > 0);
      assertThat(Text.story(story)).startsWith(account.sentence());
      assertThat(Pages.story(story)).endsWith("</html>\n");
      Document picture =
          DocumentBuilderFactory.newInstance()
              .newDocumentBuilder()
              .parse(new InputSource(new StringReader(Pages.diagram(story))));
      assertThat(picture.getElementsByTagName("title").item(0).getTextContent())
          .isEqualTo(account.sentence());
    }
  }

  @Property(tries = 40, seed = "2")
  void thePastOfAStepIsWhatHappenedBeforeIt(@ForAll("withMessages") History history) {
    CausalGraph graph = new CausalGraph(history);
    for (Story story : RandomRun.stories(history)) {
      Scene scene = new Account(story).first;
      Map<Integer, BitSet> pasts = Precedence.of(scene.chronicle, scene.steps);
      List<Step> steps = scene.steps.stream().filter(step -> !step.events().isEmpty()).toList();
      for (Step step : steps) {
        List<Integer> before =
            steps.stream()
                .filter(other -> graph.happenedBefore(other.events().get(0), step.events().get(0)))
                .map(Step::number)
                .toList();
        assertThat(pasts.get(step.number()).stream().boxed().toList()).isEqualTo(before);
        assertThat(before).allMatch(number -> number < step.number());
      }
    }
  }

  @Property(tries = 40, seed = "3")
  void eachMessageHasItsTrueFate(@ForAll("withMessages") History history) {
    for (Story story : RandomRun.stories(history)) {
      Scene scene = new Account(story).first;
      assertThat(scene.flights.stream().map(Flight::receipt))
          .containsAll(
              scene.excerpt.events.stream()
                  .filter(e -> history.sendOf(e) != History.NONE)
                  .toList());
      for (Flight flight : scene.flights) {
        int[] heard =
            IntStream.range(0, flight.receipt() == History.NONE ? history.size() : flight.receipt())
                .filter(event -> history.processName(event).equals(flight.target()))
                .map(history::sendOf)
                .filter(send -> send != History.NONE)
                .filter(send -> history.process(send) == history.process(flight.send()))
                .toArray();
        if (flight.receipt() == History.NONE) {
          assertThat(heard).doesNotContain(flight.send());
          assertThat(flight.fate()).isNotIn(Flight.Fate.DELIVERED, Flight.Fate.DUPLICATE);
        } else if (IntStream.of(heard).anyMatch(send -> send == flight.send())) {
          assertThat(flight.fate()).isEqualTo(Flight.Fate.DUPLICATE);
        } else {
          boolean passed = IntStream.of(heard).anyMatch(send -> send > flight.send());
          assertThat(flight.fate())
              .isEqualTo(passed ? Flight.Fate.OVERTAKEN : Flight.Fate.DELIVERED);
        }
      }
    }
  }
}
