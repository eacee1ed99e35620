package dev.beforehand.harness.output;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.Shard;
import dev.beforehand.harness.output.OutputFolder.Content;
import dev.beforehand.harness.replay.ReplayFile;
import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes the files of one outcome. */
public final class ReportWriter {
  private final Outcome outcome;
  private final @Nullable OutputFolder folder;
  private final Shard shard;
  private final String faults;
  private final String owner;

  public ReportWriter(Outcome outcome, @Nullable OutputFolder folder, Shard shard) {
    this.outcome = outcome;
    this.folder = folder;
    this.shard = shard;
    this.faults = FaultKind.label(outcome.faults());
    Set<String> properties = new TreeSet<>(outcome.findings().keySet());
    properties.remove(Checker.HANDLERS);
    this.owner =
        PlainValues.json(
            List.of(
                outcome.subject().name(),
                outcome.subject().title(),
                faults,
                outcome.setup(),
                properties,
                shard.toString()));
  }

  /** Tells the story of a failure, and writes its page, histories and replay file. */
  public Report.FailureFiles tell(Failure failure) {
    String stem = stem() + "-" + failure.property();
    Map<String, String> facts = new LinkedHashMap<>();
    Map<String, String> links = new LinkedHashMap<>();
    facts.put("Searched", outcome.setup());
    if (failure.seed() != null) {
      facts.put("Found by seed", failure.seed().toString());
    }
    History unshrunk = failure.unshrunk();
    if (unshrunk != null) {
      facts.put("Shrunk from", size(unshrunk));
    }
    Path history = null;
    Path replay = null;
    String command = null;
    if (folder != null) {
      history =
          folder.write(
              owner, stem, ".jsonl", out -> JsonHistoryWriter.write(failure.history(), out));
      links.put("The whole history", name(history));
      command = ShellCommands.beforehand(List.of("check", ShellCommands.argument(history)));
      if (unshrunk != null) {
        Content content = out -> JsonHistoryWriter.write(unshrunk, out);
        links.put(
            "The history before shrinking",
            name(folder.write(owner, stem + "-unshrunk", ".jsonl", content)));
      }
      Schedule schedule = failure.schedule();
      if (schedule != null) {
        ReplayFile saved = ReplayFile.of(outcome.subject(), failure, schedule);
        replay = folder.write(owner, stem, ".json", saved::write);
        links.put("The replay file", name(replay));
        command = ShellCommands.replay(outcome.subject(), replay);
      }
    }
    if (folder != null) {
      Content picture = Content.of(HtmlReport.diagram(story(failure, facts, command, Map.of())));
      links.put("The diagram as SVG", name(folder.write(owner, stem, ".svg", picture)));
    }
    Story story = story(failure, facts, command, links);
    return new Report.FailureFiles(failure, story, page(stem, story), history, replay);
  }

  private Story story(
      Failure failure,
      Map<String, String> facts,
      @Nullable String command,
      Map<String, String> links) {
    String property = failure.property();
    RunDescription setting =
        new RunDescription(
            title(), facts, expectation(property), outcome.excuses(property), command, links, null);
    return new Story(failure.result(), property, setting);
  }

  /** Writes the page of a search that found nothing, around its last run. */
  public @Nullable Path tellOfSample(Result sample) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Searched", outcome.setup());
    outcome
        .findings()
        .forEach(
            (property, finding) ->
                facts.put(
                    property,
                    finding.verdict()
                        + (finding.reason().isEmpty() ? "" : ": " + finding.reason())));
    RunDescription setting =
        new RunDescription(
            title(), facts, Expectation.UNSTATED, List.of(), null, Map.of(), outcome.coverage());
    return page(stem(), new Story(sample, null, setting));
  }

  public IndexRow row(List<Report.FailureFiles> told, @Nullable Path page) {
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    outcome
        .findings()
        .forEach(
            (property, finding) -> {
              String text = finding.verdict() == Verdict.UNKNOWN ? finding.reason() : "";
              cells.put(
                  property,
                  new IndexRow.Cell(finding.verdict(), expectation(property), text, null));
            });
    for (Report.FailureFiles one : told) {
      String property = one.failure().property();
      Path file = one.page();
      cells.put(
          property,
          new IndexRow.Cell(
              Verdict.VIOLATED,
              expectation(property),
              one.failure().violation().summary(),
              file == null ? null : name(file)));
    }
    long tried = outcome.stats().getOrDefault("states", outcome.coverage().runs());
    return new IndexRow(
        outcome.subject().title(),
        outcome.setup(),
        faults,
        outcome.method(),
        tried,
        cells,
        page == null ? null : name(page));
  }

  public @Nullable Path list(IndexRow row) {
    return folder == null ? null : folder.list(owner, row, shard);
  }

  private @Nullable Path page(String stem, Story story) {
    return folder == null
        ? null
        : folder.write(owner, stem, ".html", Content.of(HtmlReport.story(story)));
  }

  private Expectation expectation(String property) {
    return outcome.excuses(property).isEmpty() ? Expectation.PROMISED : Expectation.NOT_PROMISED;
  }

  private String title() {
    return outcome.subject().title()
        + (outcome.faults().isEmpty() ? " with no fault" : " under " + faults.replace(",", ", "));
  }

  private String stem() {
    String way =
        switch (outcome.method()) {
          case SEARCH -> shard.count() == 1 ? "" : "-shard" + shard.index() + "of" + shard.count();
          case EXHAUSTIVE -> "-explored";
          case HISTORY -> "-replayed";
        };
    return outcome.subject().title() + "-" + faults + way;
  }

  private static String size(History history) {
    return String.format(
        Locale.ROOT,
        "%d processes, %,d events, %,d %s",
        history.processes().size(),
        history.size(),
        history.faults().size(),
        history.faults().size() == 1 ? "fault" : "faults");
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }
}
