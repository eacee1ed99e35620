package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.TextReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, with the files that were written of it and the assertions that a test makes on it.
 */
public class Report {
  /** The files of one failure. A path is null where none was written. */
  public record FailureFiles(
      Failure failure, @Nullable Path page, @Nullable Path history, @Nullable Path replay) {}

  private final Outcome outcome;
  private final List<FailureFiles> files;
  private final @Nullable Path page;
  private final @Nullable Path index;
  private final @Nullable String writeFailure;
  private final Supplier<String> text;

  /** The text is made only when it is asked for, since telling a story takes time. */
  public Report(
      Outcome outcome,
      List<FailureFiles> files,
      @Nullable Path page,
      @Nullable Path index,
      @Nullable String writeFailure,
      Supplier<String> text) {
    this.outcome = outcome;
    this.files = List.copyOf(files);
    this.page = page;
    this.index = index;
    this.writeFailure = writeFailure;
    this.text = text;
  }

  protected Report(Report other) {
    this(other.outcome, other.files, other.page, other.index, other.writeFailure, other.text);
  }

  public Outcome outcome() {
    return outcome;
  }

  /** The verdict on each property, with its violations or its reason. */
  public Map<String, Finding> findings() {
    return outcome.findings();
  }

  /** One entry for each failure. */
  public List<FailureFiles> files() {
    return files;
  }

  /** The page of the first failure, or else that of a run without one, if either was written. */
  public @Nullable Path page() {
    return page;
  }

  /** The page that lists all reports in the folder, if reports were written. */
  public @Nullable Path index() {
    return index;
  }

  /**
   * Why a file could not be written, as on a full disk, or null if all were. An assertion that the
   * verdict meets then throws an {@link InputException} that has the verdict too.
   */
  public @Nullable String writeFailure() {
    return writeFailure;
  }

  /** The verdict on all properties together. */
  public Verdict verdict() {
    return outcome.verdict();
  }

  /** See {@link Outcome#verdict(String)}. */
  public Verdict verdict(String property) {
    return outcome.verdict(property);
  }

  /** Fails unless these properties hold, or all if none is named. An unknown verdict fails too. */
  public Report assertHolds(String... properties) {
    String which = properties.length == 0 ? "every property" : String.join(", ", properties);
    return require(verdictOn(properties) == Verdict.HOLDS, which + " to hold");
  }

  /**
   * Fails if one of these properties is violated, or any if none is named. Unknown passes, as suits
   * a plan that may have no effect, unless an error ended the test.
   */
  public Report assertNotViolated(String... properties) {
    require(verdictOn(properties) != Verdict.VIOLATED, "no violation");
    return require(
        findings().values().stream().noneMatch(any -> any.kind() == Finding.Kind.ABORTED),
        "the test to finish");
  }

  /** Fails unless this property is violated. */
  public Report assertViolates(String property) {
    return require(verdict(property) == Verdict.VIOLATED, "a violation of " + property);
  }

  // A run that stopped at a handler's failure has tested no property, so that always counts.
  private Verdict verdictOn(String... properties) {
    Verdict named = Stream.of(properties).map(this::verdict).reduce(Verdict::and).orElse(verdict());
    return outcome.failure(Checker.HANDLERS).isPresent() ? Verdict.VIOLATED : named;
  }

  private Report require(boolean met, String expectation) {
    if (!met) {
      throw new AssertionError("Expected " + expectation + ".\n\n" + this);
    }
    if (writeFailure != null) {
      throw new InputException(writeFailure + "\n\n" + this);
    }
    return this;
  }

  /** The verdicts, the first failure's story with how to run it again, and where the pages are. */
  @Override
  public String toString() {
    return text.get()
        + (writeFailure == null
            ? ""
            : "Not all files were written: " + TextReport.safe(writeFailure) + "\n");
  }
}
