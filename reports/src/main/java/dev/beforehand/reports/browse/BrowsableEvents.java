package dev.beforehand.reports.browse;

import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.story.StoryView;
import dev.beforehand.reports.story.ViolationView;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The events that a page carries for its script: all of them, or if they are too many, those around
 * the violation.
 *
 * @param first the place of the first one
 * @param end the place after the last
 * @param json the {@code Data} of {@code execution.js}, safe inside a script element
 */
public record BrowsableEvents(int first, int end, int total, String json) {
  private static final int MAX_EVENTS = 20_000;
  private static final int MAX_CHARACTERS = 12_000_000;
  // How many are carried of a history that is past those limits.
  private static final int WINDOW = 4_000;

  public static BrowsableEvents of(StoryView storyView, List<ViolationView> views) {
    DisplayOrder order = storyView.order;
    int total = order.size();
    List<Integer> shown = storyView.mainView.excerpt.events;
    int centre =
        order.place(
            storyView.mainView.explanation.decisiveEvent().orElse(shown.get(shown.size() - 1)));
    NavigableSet<Double> steps = new TreeSet<>();
    views.forEach(view -> view.steps.forEach(step -> steps.add(view.placeAfter(step))));
    for (int count = total <= MAX_EVENTS ? total : WINDOW; ; count = Math.min(WINDOW, count / 2)) {
      int first = Math.max(0, Math.min(total - count, centre - count * 3 / 4));
      String json = new ExecutionJson(storyView, first, first + count).write(steps, MAX_CHARACTERS);
      if (json != null) {
        return new BrowsableEvents(first, first + count, total, json);
      }
    }
  }

  /** The name of the view that shows them. */
  public String caption() {
    return end - first == total
        ? "All " + TextFormat.count(total, "event")
        : "Browse " + TextFormat.count(end - first, "event");
  }

  /** What cannot be browsed, as a sentence, or nothing. */
  public String limit() {
    return end - first == total
        ? ""
        : "This history is too large to browse whole: the page has only events %s to %s of %s, and searches only those."
            .formatted(
                TextFormat.number(first + 1L), TextFormat.number(end), TextFormat.number(total));
  }
}
