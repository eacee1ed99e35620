package dev.beforehand.reports.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.histories.History;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.RandomHistories;
import dev.beforehand.reports.TextReport;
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
class ViolationViewTest {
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
            Arbitraries.integers().between(1, 14).map(RandomHistories::names),
            Arbitraries.of(0, 1, 3, 12, 30, 60, 400),
            messages,
            Arbitraries.of(true, false))
        .as(RandomHistories::of);
  }

  @Property(tries = 40, seed = "1")
  void everyStoryShowsItsWitnessInEveryForm(@ForAll("histories") History history) throws Exception {
    for (Story story : RandomHistories.stories(history)) {
      StoryView storyView = new StoryView(story);
      ViolationView view = storyView.mainView;
      assertThat(view.explanation.culprits).allMatch(event -> view.number(event) > 0);
      assertThat(TextReport.story(story)).startsWith(storyView.sentence());
      assertThat(HtmlReport.story(story)).endsWith("</html>\n");
      Document picture =
          DocumentBuilderFactory.newInstance()
              .newDocumentBuilder()
              .parse(new InputSource(new StringReader(HtmlReport.diagram(story))));
      assertThat(picture.getElementsByTagName("title").item(0).getTextContent())
          .isEqualTo(storyView.sentence());
    }
  }

  @Property(tries = 40, seed = "4")
  void theGapsCountAllThatIsLeftOutAndNoHoldIsShownByHalf(@ForAll("histories") History history) {
    for (Story story : RandomHistories.stories(history)) {
      ViolationView view = new StoryView(story).mainView;
      int leftOut = view.steps.stream().mapToInt(NarrativeStep::leftOut).sum();
      int told = view.steps.stream().mapToInt(step -> step.events().size()).sum();
      assertThat(told + leftOut).isEqualTo(history.size());
      assertThat(view.order.locks.stream().flatMap(lock -> lock.holds().stream()))
          .allMatch(
              hold ->
                  hold.isOpen()
                      || view.excerpt.shows(hold.grant()) == view.excerpt.shows(hold.end()));
    }
  }

  @Property(tries = 40, seed = "2")
  void thePastOfAStepIsWhatHappenedBeforeIt(@ForAll("withMessages") History history) {
    CausalGraph graph = new CausalGraph(history);
    for (Story story : RandomHistories.stories(history)) {
      ViolationView view = new StoryView(story).mainView;
      Map<Integer, BitSet> pasts = StepAncestors.of(view.order, view.steps);
      List<NarrativeStep> steps =
          view.steps.stream().filter(step -> !step.events().isEmpty()).toList();
      for (NarrativeStep step : steps) {
        List<Integer> before =
            steps.stream()
                .filter(other -> graph.happenedBefore(other.events().get(0), step.events().get(0)))
                .map(NarrativeStep::number)
                .toList();
        assertThat(pasts.get(step.number()).stream().boxed().toList()).isEqualTo(before);
        assertThat(before).allMatch(number -> number < step.number());
      }
    }
  }

  @Property(tries = 40, seed = "3")
  void eachMessageHasItsTrueFate(@ForAll("withMessages") History history) {
    for (Story story : RandomHistories.stories(history)) {
      ViolationView view = new StoryView(story).mainView;
      assertThat(view.messages.stream().map(MessageTrace::receipt))
          .containsAll(
              view.excerpt.events.stream().filter(e -> history.sendOf(e) != History.NONE).toList());
      for (MessageTrace trace : view.messages) {
        int[] heard =
            IntStream.range(0, trace.receipt() == History.NONE ? history.size() : trace.receipt())
                .filter(event -> history.processName(event).equals(trace.target()))
                .map(history::sendOf)
                .filter(send -> send != History.NONE)
                .filter(send -> history.process(send) == history.process(trace.send()))
                .toArray();
        if (trace.receipt() == History.NONE) {
          assertThat(heard).doesNotContain(trace.send());
          assertThat(trace.fate())
              .isNotIn(MessageTrace.Fate.DELIVERED, MessageTrace.Fate.DUPLICATE);
        } else if (IntStream.of(heard).anyMatch(send -> send == trace.send())) {
          assertThat(trace.fate()).isEqualTo(MessageTrace.Fate.DUPLICATE);
        } else {
          boolean passed = IntStream.of(heard).anyMatch(send -> send > trace.send());
          assertThat(trace.fate())
              .isEqualTo(passed ? MessageTrace.Fate.OVERTAKEN : MessageTrace.Fate.DELIVERED);
        }
      }
    }
  }
}
