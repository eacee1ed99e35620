package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Schedule;
import dev.beforehand.harness.OutputFolder.Content;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonWriter;
import dev.beforehand.histories.Values;
import dev.beforehand.reports.Expectation;
import dev.beforehand.reports.Pages;
import dev.beforehand.reports.Row;
import dev.beforehand.reports.Setting;
import dev.beforehand.reports.Story;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes the files of one outcome. */
final class Publisher {
  private final Outcome outcome;
  private final @Nullable OutputFolder folder;
  private final Shard shard;
  private final String faults;
  private final String owner;

  Publisher(Outcome outcome, @Nullable OutputFolder folder, Shard shard) {
    this.outcome = outcome;
    this.folder = folder;
    this.shard = shard;
    this.faults = FaultKind.label(outcome.faults());
    Set<String> properties = new TreeSet<>(outcome.findings().keySet());
    properties.remove(Checker.HANDLERS);
    this.owner =
        Values.json(
            List.of(
                outcome.subject().name(),
                outcome.subject().title(),
                faults,
                outcome.setup(),
                properties,
                shard.toString()));
  }

  /** Tells the story of a failure, and writes its page, histories and replay file. */
  Report.Told tell(Failure failure) {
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
          folder.write(owner, stem, ".jsonl", out -> JsonWriter.write(failure.history(), out));
      links.put("The whole history", name(history));
      command = Commands.beforehand(List.of("check", Commands.argument(history)));
      if (unshrunk != null) {
        Content content = out -> JsonWriter.write(unshrunk, out);
        links.put(
            "The history before shrinking",
            name(folder.write(owner, stem + "-unshrunk", ".jsonl", content)));
      }
      Schedule schedule = failure.schedule();
      if (schedule != null) {
        ReplayFile saved = ReplayFile.of(outcome.subject(), failure, schedule);
        replay = folder.write(owner, stem, ".json", saved::write);
        links.put("The replay file", name(replay));
        command = Commands.replay(outcome.subject(), replay);
      }
    }
    if (folder != null) {
      Content picture = Content.of(Pages.diagram(story(failure, facts, command, Map.of())));
      links.put("The diagram as SVG", name(folder.write(owner, stem, ".svg", picture)));
    }
    Story story = story(failure, facts, command, links);
    return new Report.Told(failure, story, page(stem, story), history, replay);
  }

  private Story story(
      Failure failure,
      Map<String, String> facts,
      @Nullable String command,
      Map<String, String> links) {
    String property = failure.property();
    Setting setting =
        new Setting(
            title(), facts, expectation(property), outcome.excuses(property), command, links, null);
    return new Story(failure.result(), property, setting);
  }

  /** Writes the page of a search that found nothing, around its last run. */
  @Nullable Path tellOfSample(Result sample) {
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
    Setting setting =
        new Setting(
            title(), facts, Expectation.UNSTATED, List.of(), null, Map.of(), outcome.coverage());
    return page(stem(), new Story(sample, null, setting));
  }

  Row row(List<Report.Told> told, @Nullable Path page) {
    Map<String, Row.Cell> cells = new LinkedHashMap<>();
    outcome
        .findings()
        .forEach(
            (property, finding) -> {
              String text = finding.verdict() == Verdict.UNKNOWN ? finding.reason() : "";
              cells.put(
                  property, new Row.Cell(finding.verdict(), expectation(property), text, null));
            });
    for (Report.Told one : told) {
      String property = one.failure().property();
      Path file = one.page();
      cells.put(
          property,
          new Row.Cell(
              Verdict.VIOLATED,
              expectation(property),
              one.failure().violation().summary(),
              file == null ? null : name(file)));
    }
    long tried = outcome.stats().getOrDefault("states", outcome.coverage().runs());
    return new Row(
        outcome.subject().title(),
        outcome.setup(),
        faults,
        outcome.method(),
        tried,
        cells,
        page == null ? null : name(page));
  }

  @Nullable Path list(Row row) {
    return folder == null ? null : folder.list(owner, row, shard);
  }

  private @Nullable Path page(String stem, Story story) {
    return folder == null
        ? null
        : folder.write(owner, stem, ".html", Content.of(Pages.story(story)));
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
