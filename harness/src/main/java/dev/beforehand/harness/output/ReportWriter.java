package dev.beforehand.harness.output;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.Shard;
import dev.beforehand.harness.load.ClockUnderTest;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.SearchCoverage;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the files of an outcome, lists it in the folder's index, and makes its {@link Report}.
 * This is the one way out for protocols, real locks, recorded histories and benchmarks.
 */
public final class ReportWriter {
  /** What each node of a run wrote to standard error, and the files that have it so far. */
  private record Logs(long seed, Map<String, byte[]> byNode, Map<String, Path> files) {}

  private final @Nullable OutputFolder folder;
  private final String owner;
  private final String stem;
  private final Map<String, String> facts = new LinkedHashMap<>();
  private final Map<String, Result> nearMisses = new LinkedHashMap<>();
  // Weak, since a long test of a real lock saves each run's history and shows few of them.
  private final Map<History, Path> savedHistories = new WeakHashMap<>();
  private final Map<History, Logs> logs = new WeakHashMap<>();
  private final Map<String, String> stems = new HashMap<>();
  private final Set<String> namesTaken = new HashSet<>();

  private Shard shard = Shard.ALL;
  private Function<Path, @Nullable Rerun> replayCommand = file -> null;
  // Set for a history that the user gave.
  private @Nullable Rerun checkCommand;
  private @Nullable String fullLabel;
  private @Nullable String writeFailure;

  /**
   * A writer to this folder, or to none.
   *
   * @param identity what sets this test apart: its files replace only those of the same identity
   * @param stem how the names of its files begin
   */
  public ReportWriter(@Nullable Path folder, List<?> identity, String stem) {
    this(identity, stem, folder == null ? null : new OutputFolder(folder));
  }

  private ReportWriter(List<?> identity, String stem, @Nullable OutputFolder folder) {
    this.folder = folder;
    this.owner = PlainValues.json(identity);
    this.stem = stem;
  }

  /** A writer for a test of a protocol, or for one shard of it. */
  public static ReportWriter forProtocol(
      @Nullable Path folder, ProtocolUnderTest subject, Outcome outcome, Shard shard) {
    Outcome.Conditions test = outcome.conditions();
    Set<String> properties = new TreeSet<>(outcome.findings().keySet());
    properties.remove(Checker.HANDLERS);
    String suffix =
        switch (test.method()) {
          case SEARCH -> shard.count() == 1 ? "" : "-shard" + shard.index() + "of" + shard.count();
          case EXHAUSTIVE -> "-explored";
          case REPLAY, HISTORY -> "-replayed";
        };
    ReportWriter writer =
        new ReportWriter(
            folder,
            List.of(
                test.name(),
                test.subject(),
                test.faults(),
                test.setup(),
                properties,
                shard.toString()),
            test.subject() + "-" + test.faults() + suffix);
    writer.shard = shard;
    writer.replayCommand = file -> Rerun.replay(subject, file);
    return writer.fact("Searched", test.details().isEmpty() ? test.heading() : test.setup());
  }

  /**
   * Reports on a history that the user gave, and which is therefore not copied.
   *
   * @param command how to judge it again
   * @param always whether a history that holds gets a page too
   */
  public static Report ofHistory(
      @Nullable OutputFolder folder,
      List<Path> logs,
      String name,
      Result result,
      String command,
      boolean always) {
    List<Failure> failures =
        result.findings().keySet().stream()
            .filter(property -> result.verdict(property) == Verdict.VIOLATED)
            .map(property -> Failure.recorded(property, result, null))
            .toList();
    Outcome outcome =
        new Outcome(
            new Outcome.Conditions(name, "Recorded histories", name, "", TestMethod.HISTORY),
            result.findings(),
            failures,
            Map.of(),
            SearchCoverage.NOTHING,
            result,
            Map.of());
    String stem = name.replaceAll("^.*[/\\\\]", "").replaceAll("\\.[a-z]+(\\.gz)?$", "");
    // The name is that of the logs as they were typed, and then that of one execution among them.
    String typed = logs.stream().map(Path::toString).collect(Collectors.joining(" + "));
    String fullName =
        folder == null
            ? name
            : CheckedInput.fullName(logs, result.history()) + name.substring(typed.length());
    ReportWriter writer = new ReportWriter(List.of("history", fullName), stem, folder);
    writer.fullLabel = fullName;
    writer.fact("Read as", result.reading());
    writer.checkCommand = Rerun.asTyped(command, logs.stream().anyMatch(CheckedInput::isPipe));
    return writer.write(
        outcome, result.history().size() > 0 && (always || result.verdict() == Verdict.UNKNOWN));
  }

  /** Has each page tell how to replay its failure on this clock. */
  public ReportWriter replaying(ClockUnderTest clock) {
    replayCommand = file -> Rerun.replay(clock, file);
    return this;
  }

  /** Adds a labelled fact to each page. */
  public ReportWriter fact(String label, String text) {
    facts.put(label, text);
    return this;
  }

  /**
   * Gives a page to the first run that came close to violating a property, unless it is violated
   * after all.
   */
  public void nearMiss(String property, Result run) {
    nearMisses.putIfAbsent(property, run);
  }

  /** Writes one more file of this test, and returns it, or null if it was not written. */
  public @Nullable Path save(String suffix, String extension, OutputFolder.Content content) {
    String name = stems.computeIfAbsent(suffix, this::unusedStem);
    return attempt(to -> to.write(owner, name, extension, content));
  }

  /** Suffixes that differ only in what a file's name leaves out must not replace each other. */
  private String unusedStem(String suffix) {
    String wanted = stem + "-" + suffix;
    String name = wanted;
    for (int number = 2; !namesTaken.add(OutputFolder.safeStem(name)); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }

  public @Nullable Path save(String suffix, History history) {
    Path file = save(suffix, ".jsonl", out -> JsonHistoryWriter.write(history, out));
    if (file != null) {
      savedHistories.put(history, file);
    }
    return file;
  }

  /** Has any page of this run link to what each of its nodes wrote to standard error. */
  public void keepLogs(History run, long seed, Map<String, byte[]> byNode) {
    logs.put(run, new Logs(seed, byNode, new LinkedHashMap<>()));
  }

  /** Writes those logs of a run that are not empty, and returns their files by node. */
  public Map<String, Path> saveLogs(History run) {
    Logs kept = logs.get(run);
    if (kept == null) {
      return Map.of();
    }
    kept.byNode.forEach(
        (node, bytes) -> {
          if (bytes.length > 0) {
            kept.files.computeIfAbsent(
                node, any -> save("seed" + kept.seed + "-" + node, ".log", to -> to.write(bytes)));
          }
        });
    return kept.files;
  }

  private void linkLogs(History run, Map<String, String> pageFacts, Map<String, String> links) {
    saveLogs(run).forEach((node, file) -> link(links, "The log of " + node, file));
    Map<String, byte[]> byNode = logs.containsKey(run) ? logs.get(run).byNode : Map.of();
    List<String> silent =
        byNode.entrySet().stream()
            .filter(log -> log.getValue().length == 0)
            .map(Map.Entry::getKey)
            .toList();
    if (!silent.isEmpty()) {
      pageFacts.put("Empty logs", TextFormat.list(silent) + " wrote nothing to standard error");
    }
  }

  /**
   * Writes the reports. With {@code showLastRun}, a test that has no other page gets one of its
   * last run.
   */
  public Report write(Outcome outcome, boolean showLastRun) {
    OutcomeText.coveredSeeds(outcome).ifPresent(seeds -> fact("Covered", seeds));
    List<Report.FailureFiles> files = new ArrayList<>();
    List<Story> stories = new ArrayList<>();
    Map<String, @Nullable Path> pages = new LinkedHashMap<>();
    for (Failure failure : outcome.failures()) {
      Report.FailureFiles written = writeFiles(outcome, failure, stories::add);
      files.add(written);
      pages.put(failure.property(), written.page());
    }
    nearMisses.forEach(
        (property, run) ->
            pages.computeIfAbsent(property, any -> pageOfRun(outcome, run, property)));
    Result last = outcome.lastRun();
    Path whole =
        pages.isEmpty() && showLastRun && last != null ? pageOfRun(outcome, last, null) : null;
    Path page = pages.isEmpty() ? whole : pages.values().iterator().next();
    Path index = list(List.of(IndexRows.of(outcome, pages::get, whole)));
    List<Path> others =
        Stream.concat(pages.values().stream().skip(files.size()), Stream.ofNullable(whole))
            .filter(Objects::nonNull)
            .toList();
    return new Report(
        outcome,
        files,
        page,
        index,
        writeFailure,
        () -> OutcomeText.of(outcome, files, stories, others));
  }

  /** Puts this test's rows in the index, and returns the index, or null if it was not written. */
  public @Nullable Path list(List<IndexRow> rows) {
    LedgerFile.SavedShard part = new LedgerFile.SavedShard(shard.index(), shard.count());
    Path index = null;
    for (int i = 0; i < rows.size(); i++) {
      String key = i == 0 ? owner : owner + LedgerFile.FURTHER_ROW + i;
      LedgerFile.Listing listing =
          new LedgerFile.Listing(LedgerFile.SavedRow.of(rows.get(i)), part, fullLabel);
      index = attempt(to -> to.list(key, listing));
    }
    return index;
  }

  /** The name of the index, for pages to link to. */
  public @Nullable String indexName() {
    Path index = attempt(OutputFolder::index);
    return index == null ? null : index.getFileName().toString();
  }

  /** Why the first file that could not be written was not, or null if all were. */
  public @Nullable String writeFailure() {
    return writeFailure;
  }

  /** A failure to write is kept for the report, so that it cannot take the verdict with it. */
  private @Nullable Path attempt(Function<OutputFolder, Path> writing) {
    try {
      return folder == null ? null : writing.apply(folder);
    } catch (InputException e) {
      writeFailure = Objects.requireNonNullElse(writeFailure, String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      writeFailure =
          Objects.requireNonNullElse(writeFailure, "ran out of memory while writing a report");
    }
    return null;
  }

  private Report.FailureFiles writeFiles(
      Outcome outcome, Failure failure, Consumer<Story> stories) {
    String property = failure.property();
    Map<String, String> all = new LinkedHashMap<>(facts);
    Map<String, String> links = new LinkedHashMap<>();
    Optional.ofNullable(failure.seed())
        .ifPresent(seed -> all.put("Found by seed", seed.toString()));
    if (SlowMessages.matterIn(failure)) {
      all.put(RunDescription.RETIMED, "Some messages take longer than on a healthy link");
    }
    Path history =
        checkCommand != null
            ? null
            : link(links, "The whole history", save(property, failure.history()));
    linkLogs(failure.history(), all, links);
    History unshrunk = failure.unshrunk();
    if (unshrunk != null) {
      all.put(
          "Shrunk from",
          String.join(
              ", ",
              TextFormat.count(unshrunk.processes().size(), "process"),
              TextFormat.count(unshrunk.size(), "event"),
              TextFormat.count(unshrunk.faults().size(), "fault")));
      link(
          links,
          "The history before shrinking",
          save(property, OutputFolder.UNSHRUNK, out -> JsonHistoryWriter.write(unshrunk, out)));
    }
    Supplier<byte[]> replayFile = failure.replayFile();
    Path replay =
        replayFile == null
            ? null
            : link(
                links,
                "The replay file",
                save(property, ".json", out -> out.write(replayFile.get())));
    Rerun rerun =
        replay != null
            ? replayCommand.apply(replay)
            : history != null ? Rerun.check(history) : checkCommand;
    Function<@Nullable String, Story> withCommand =
        command ->
            new Story(
                failure.result(),
                property,
                new RunDescription(
                    OutcomeText.title(outcome),
                    all,
                    IndexRows.expectation(outcome, property),
                    failure.excuses(),
                    command,
                    links,
                    null,
                    indexName(),
                    rerun == null ? null : rerun.note()));
    stories.accept(withCommand.apply(rerun == null ? null : rerun.here()));
    Story story = withCommand.apply(rerun == null ? null : rerun.onPage());
    link(
        links,
        "The diagram as SVG",
        save(property, ".svg", OutputFolder.Content.of(() -> HtmlReport.diagram(story))));
    return new Report.FailureFiles(failure, page(property, story), history, replay);
  }

  /** The page of a run with no violation, about one property or else about the test as a whole. */
  private @Nullable Path pageOfRun(Outcome outcome, Result run, @Nullable String property) {
    Map<String, String> all = new LinkedHashMap<>(facts);
    boolean searched = outcome.conditions().method() == TestMethod.SEARCH && property == null;
    if (searched) {
      outcome
          .findings()
          .forEach(
              (name, finding) ->
                  all.put(
                      name,
                      finding.verdict()
                          + (finding.reason().isEmpty() ? "" : ": " + finding.reason())));
    }
    Optional.ofNullable(run.history().header().about().get("seed"))
        .ifPresent(seed -> all.put("Seed of this run", seed.toString()));
    String suffix = property != null ? property : outcome.verdict().toString();
    Map<String, String> links = new LinkedHashMap<>();
    Path history =
        checkCommand != null
            ? null
            : link(links, "The whole history", savedOnce(suffix, run.history()));
    linkLogs(run.history(), all, links);
    Rerun rerun = history != null ? Rerun.check(history) : checkCommand;
    RunDescription description =
        new RunDescription(
            OutcomeText.title(outcome),
            all,
            Expectation.UNSTATED,
            List.of(),
            rerun == null ? null : rerun.onPage(),
            links,
            searched ? outcome.coverage() : null,
            indexName(),
            rerun == null ? null : rerun.note());
    return page(suffix, new Story(run, property, description));
  }

  private @Nullable Path savedOnce(String suffix, History history) {
    return savedHistories.containsKey(history)
        ? savedHistories.get(history)
        : save(suffix, history);
  }

  private @Nullable Path page(String suffix, Story story) {
    Path place = folder == null ? null : folder.path();
    return save(suffix, ".html", OutputFolder.Content.of(() -> HtmlReport.story(story, place)));
  }

  private static @Nullable Path link(
      Map<String, String> links, String caption, @Nullable Path file) {
    if (file != null) {
      links.put(caption, file.getFileName().toString());
    }
    return file;
  }
}
