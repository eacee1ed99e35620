package dev.beforehand.harness.output;

import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Report;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one recorded history, with the files that were written of it.
 *
 * @param name what the history is called, such as its file
 * @param stories one for each property that is violated
 * @param pages by property; the page of a history with no violation is under the empty name
 * @param index the index page, if reports were written
 */
public record HistoryReport(
    String name,
    Result result,
    List<Story> stories,
    Map<String, Path> pages,
    @Nullable Path index) {

  /** Why a history with no property to judge is unknown. */
  public String nothingJudged() {
    return result.history().size() == 0
        ? "the history has no events"
        : "the history has nothing that is judged unasked, such as stamps or lock operations; name what to judge with --properties or --model";
  }

  /**
   * Tells the story of each violation, and writes their pages and the index into the folder, if
   * there is one. A history with no violation gets a page if it is undecided, or {@code always}.
   *
   * @param command how to judge the history again
   */
  public static HistoryReport of(
      String name,
      Result result,
      @Nullable String command,
      @Nullable OutputFolder folder,
      boolean always) {
    RunDescription setting =
        new RunDescription(
            name, Map.of(), Expectation.UNSTATED, List.of(), command, Map.of(), null);
    List<Story> stories =
        result.findings().keySet().stream()
            .filter(property -> result.verdict(property) == Verdict.VIOLATED)
            .map(property -> new Story(result, property, setting))
            .toList();
    if (folder == null) {
      return new HistoryReport(name, result, stories, Map.of(), null);
    }
    String owner = "history " + name;
    String stem = name.replaceAll("^.*[/\\\\]", "").replaceAll("\\.[a-z]+(\\.gz)?$", "");
    Map<String, Path> pages = new LinkedHashMap<>();
    for (Story story : stories) {
      OutputFolder.Content page = OutputFolder.Content.of(HtmlReport.story(story));
      pages.put(
          story.property(), folder.write(owner, stem + "-" + story.property(), ".html", page));
    }
    boolean undecided = result.verdict() == Verdict.UNKNOWN;
    if (stories.isEmpty() && result.history().size() > 0 && (always || undecided)) {
      String page = HtmlReport.story(new Story(result, null, setting));
      pages.put(
          "",
          folder.write(
              owner, stem + "-" + result.verdict(), ".html", OutputFolder.Content.of(page)));
    }
    return new HistoryReport(
        name, result, stories, pages, folder.list(owner, row(name, result, pages)));
  }

  private static IndexRow row(String name, Result result, Map<String, Path> pages) {
    Map<String, String> files = new HashMap<>();
    pages.forEach((property, page) -> files.put(property, page.getFileName().toString()));
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    result
        .findings()
        .forEach(
            (property, finding) ->
                cells.put(
                    property,
                    new IndexRow.Cell(
                        finding.verdict(),
                        Expectation.UNSTATED,
                        finding.summary(),
                        files.get(property))));
    return new IndexRow(
        "Recorded histories", "", name, TestMethod.HISTORY, 1, cells, files.get(""));
  }

  /** The page of the first violation, or else that of the history as a whole. */
  public Optional<Path> page() {
    return pages.values().stream().findFirst();
  }

  /** The verdicts, then each violation's story and where its page is. */
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    String why = result.findings().isEmpty() ? ": " + nothingJudged() : "";
    lines.add(TextReport.safe(name + ": " + result.verdict() + why));
    result
        .findings()
        .forEach(
            (property, finding) ->
                lines.add(TextReport.safe(Report.verdictLine(property, finding))));
    for (Story story : stories) {
      lines.add("\n" + TextReport.story(story).stripTrailing());
      addPage(lines, pages.get(story.property()));
    }
    addPage(lines, pages.get(""));
    return String.join("\n", lines) + "\n";
  }

  private static void addPage(List<String> lines, @Nullable Path page) {
    if (page != null) {
      lines.add(TextReport.safe("Report: " + page));
    }
  }
}
