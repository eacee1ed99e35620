package dev.beforehand.harness.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.locks.runner.LockRunner;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.output.ShellCommands;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Judges the runs of one experiment as they come, and writes their histories and pages. */
final class Dossier {
  // The folder cuts a long name from the front, where the lock's name is.
  private static final int MAX_LOCK_AND_LABEL = 56;

  private final String lock;
  private final String label;
  private final boolean fenced;
  private final String setup;
  private final OutputFolder folder;
  private final String owner;
  private final List<LockReport.Run> runs = new ArrayList<>();
  // By property, the first run that says most about it.
  private final Map<String, Exhibit> exhibits = new LinkedHashMap<>();

  private record Exhibit(LockReport.Run run, Result result, boolean tokens, Finding finding) {
    /** A property that holds has a remark if something came close, such as a refused write. */
    boolean deservesAPage() {
      return finding.verdict() == Verdict.VIOLATED
          || (finding.verdict() == Verdict.HOLDS && !finding.reason().isEmpty());
    }

    Exhibit or(Exhibit later) {
      int worse = later.finding.verdict().compareTo(finding.verdict());
      return worse > 0 || (worse == 0 && later.deservesAPage() && !deservesAPage()) ? later : this;
    }
  }

  /** The label names the faults or the script. */
  Dossier(String lock, String label, boolean fenced, String setup, OutputFolder folder) {
    this.lock = lock;
    this.label = label;
    this.fenced = fenced;
    this.setup = setup;
    this.folder = folder;
    owner = PlainValues.json(List.of("lock", lock, label, setup));
  }

  void add(long seed, LockRunner.RecordedRun recorded) {
    OutputFolder.Content content = out -> JsonHistoryWriter.write(recorded.history(), out);
    Path file = folder.write(owner, stem("seed" + seed), ".jsonl", content);
    Result result = doubted(Checker.check(recorded.history()), recorded.doubt());
    long refused =
        result.analysis().operations().stream()
            .filter(call -> call.f().equals(Event.WRITE))
            .filter(call -> call.outcome() == Operation.Outcome.FAIL)
            .count();
    LockReport.Run run = new LockReport.Run(seed, recorded.contended(), refused, file);
    runs.add(run);
    result
        .findings()
        .forEach(
            (property, finding) ->
                exhibits.merge(
                    property, new Exhibit(run, result, recorded.tokens(), finding), Exhibit::or));
  }

  boolean hasViolated(String property) {
    Exhibit exhibit = exhibits.get(property);
    return exhibit != null && exhibit.finding().verdict() == Verdict.VIOLATED;
  }

  /** Writes the pages and the row of the index. There must have been a run. */
  LockReport close() {
    Map<String, Finding> findings = new LinkedHashMap<>();
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    List<LockReport.Page> pages = new ArrayList<>();
    exhibits.forEach(
        (property, exhibit) -> {
          Finding finding = exhibit.finding();
          String file = null;
          if (exhibit.deservesAPage()) {
            LockReport.Page page = page(exhibit, property);
            pages.add(page);
            file = name(page.file());
          }
          findings.put(property, finding);
          cells.put(
              property,
              new IndexRow.Cell(finding.verdict(), Expectation.UNSTATED, finding.summary(), file));
        });
    String whole = null;
    if (pages.isEmpty()) {
      pages.add(page(exhibits.values().stream().reduce(Exhibit::or).orElseThrow(), null));
      whole = name(pages.get(0).file());
    }
    IndexRow row = new IndexRow(lock, setup, label, TestMethod.SEARCH, runs.size(), cells, whole);
    String title = "%s (%s; %s)".formatted(title(), setup, size());
    return new LockReport(
        title, findings, List.copyOf(runs), List.copyOf(pages), folder.list(owner, row));
  }

  /** A run that did not go as planned can still show a violation, but not that there is none. */
  private static Result doubted(Result result, @Nullable String doubt) {
    if (doubt == null) {
      return result;
    }
    Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
    findings.replaceAll(
        (property, finding) ->
            finding.verdict() == Verdict.VIOLATED ? finding : Finding.unknown(doubt));
    return new Result(result.analysis(), findings);
  }

  private LockReport.Page page(Exhibit exhibit, @Nullable String property) {
    Path history = exhibit.run().history();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Searched", setup + "; " + size());
    facts.put("This run's seed", Long.toString(exhibit.run().seed()));
    facts.put("Fencing tokens", exhibit.tokens() ? "given with each grant" : "this lock has none");
    RunDescription setting =
        new RunDescription(
            title(),
            facts,
            Expectation.UNSTATED,
            List.of(),
            ShellCommands.beforehand(List.of("check", ShellCommands.argument(history))),
            Map.of("The whole history", name(history)),
            null);
    Story story = new Story(exhibit.result(), property, setting);
    String about = property != null ? property : exhibit.result().verdict().toString();
    OutputFolder.Content content = OutputFolder.Content.of(HtmlReport.story(story));
    return new LockReport.Page(story, folder.write(owner, stem(about), ".html", content));
  }

  private String title() {
    return lock + ", faults: " + label.replace(",", ", ");
  }

  private String size() {
    return String.format(
        Locale.ROOT,
        "%,d run%s, %,d contended grants",
        runs.size(),
        runs.size() == 1 ? "" : "s",
        runs.stream().mapToLong(LockReport.Run::contended).sum());
  }

  private String stem(String end) {
    int room = Math.max(0, MAX_LOCK_AND_LABEL - lock.length());
    String words =
        label.length() <= room ? label : label.substring(0, room + 1).replaceFirst("\\w*$", "");
    return lock + "-" + words + (fenced ? "-fenced-" : "-") + end;
  }

  private static String name(Path file) {
    return requireNonNull(file.getFileName()).toString();
  }
}
