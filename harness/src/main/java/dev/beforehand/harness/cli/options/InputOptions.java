package dev.beforehand.harness.cli.options;

import dev.beforehand.histories.HistoryFormat;
import dev.beforehand.histories.Importer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read histories. */
public final class InputOptions {
  @Option(
      names = "--format",
      paramLabel = "json|edn|jepsen-log|shiviz",
      description = "The files' format (default: by extension, or else by the first record).")
  private @Nullable String format;

  @Option(
      names = "--pattern",
      paramLabel = "REGEX",
      description =
          "For shiviz, an event, with the groups host, clock and event (default: the log's own,"
              + " or else GoVector's).")
  private @Nullable String pattern;

  @Option(
      names = "--delimiter",
      paramLabel = "REGEX",
      description = "For shiviz, the line before each execution. The group trace names it.")
  private @Nullable String delimiter;

  @Option(names = "--independent", description = "Values are Jepsen's [key value] pairs.")
  private boolean independent;

  public Importer importer() {
    return new Importer(
        format == null ? null : HistoryFormat.named(format), pattern, delimiter, independent);
  }
}
