package dev.beforehand.reports;

import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.IndexText;
import dev.beforehand.reports.story.NarrativeStep;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import dev.beforehand.reports.story.WitnessExplanation;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Renders reports as plain text, for a terminal or a failed test. Apart from users' own text and
 * the arrow to a result, they are all ASCII.
 */
public final class TextReport {

  private TextReport() {}

  /** The story, in lines: one sentence, the numbered steps, and why they prove it. */
  public static String story(Story story) {
    StoryView storyView = new StoryView(story);
    ViolationView view = storyView.mainView;
    List<String> lines = new ArrayList<>(List.of(storyView.sentence()));
    addIfAny(lines, storyView.inShort());
    addIfAny(lines, storyView.expectation());
    lines.add("");
    addSteps(lines, view);
    String conclusion = view.explanation.conclusion;
    if (conclusion.isEmpty() && !storyView.rule().isEmpty()) {
      conclusion = "The rule: " + storyView.rule();
    }
    boolean beyondSteps =
        view.explanation.claims.stream().anyMatch(claim -> view.number(claim.event()) == 0);
    if (beyondSteps || (!view.explanation.claims.isEmpty() && !conclusion.isEmpty())) {
      lines.addAll(List.of("", "Why (the steps marked *):"));
      int last = 0;
      for (WitnessExplanation.Claim claim : view.explanation.claims) {
        int number = view.number(claim.event());
        lines.add(numbered(" ", number == last ? 0 : number, claim.text()));
        last = number;
      }
      addIfAny(lines, conclusion.isEmpty() ? "" : "  " + conclusion);
    }
    if (storyView.count > 1) {
      lines.add("");
      lines.add(storyView.violationCount() + (storyView.violations.size() > 1 ? " The next:" : ""));
      storyView.violations.stream()
          .skip(1)
          .forEach(other -> lines.add("  " + Wording.sentence(Wording.clause(other.summary()))));
    }
    return String.join("\n", lines) + "\n\n";
  }

  private static void addSteps(List<String> lines, ViolationView view) {
    Set<Integer> cited = new HashSet<>();
    view.explanation.anchors().forEach(event -> cited.add(view.number(event)));
    long numbered = view.steps.stream().filter(step -> step.number() > 0).count();
    boolean brief = numbered > NarrativeStep.MAX_STEPS && !cited.isEmpty();
    int leftOut = 0;
    int told = 0;
    for (NarrativeStep step : view.steps) {
      int number = step.number();
      boolean marked = view.isCulprit(step) || (number > 0 && cited.contains(number));
      boolean notable =
          marked
              || step.topic() != NarrativeStep.Topic.EVENTS
              || !step.faults().isEmpty()
              || cited.contains(number + 1)
              || cited.contains(number + 2);
      if (brief && (step.topic() == NarrativeStep.Topic.GAP || !notable)) {
        leftOut += step.leftOut() + step.events().size();
        continue;
      }
      addGap(lines, leftOut);
      leftOut = 0;
      told += step.events().size();
      String time = view.time(step).isEmpty() ? "" : "[" + view.time(step) + "] ";
      lines.add(numbered(marked ? "*" : " ", number, time + step.text() + view.stamps(step)));
      step.faults().forEach(fault -> lines.add(numbered(" ", 0, "  ! " + fault)));
      if (!step.change().isEmpty()) {
        lines.add(numbered(" ", 0, "    " + step.change().replace("→", "->")));
      }
      step.log().forEach(line -> lines.add(numbered(" ", 0, "  | " + line)));
    }
    addGap(lines, leftOut);
    addIfAny(
        lines,
        brief
            ? "Cropped to %s of %s. The page tells more."
                .formatted(TextFormat.number(told), TextFormat.count(view.history.size(), "event"))
            : view.excerpt.omissions());
  }

  private static void addGap(List<String> lines, int events) {
    if (events > 0) {
      lines.add(numbered(" ", 0, TextFormat.count(events, "event") + " left out."));
    }
  }

  private static String numbered(String mark, int number, String text) {
    return "%s%4s %s".formatted(mark, number == 0 ? "" : number + ".", text);
  }

  private static void addIfAny(List<String> lines, String line) {
    if (!line.isEmpty()) {
      lines.add(line);
    }
  }

  /** The rows as tables of property against fault, with a legend. */
  public static String matrix(List<IndexRow> rows) {
    return IndexText.of(rows);
  }

  /** One line of users' text, with anything that a terminal would act on made visible. */
  public static String safe(String text) {
    return Wording.safe(text);
  }
}
