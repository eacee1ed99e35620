package dev.beforehand.harness.cli.options;

import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.HistoryFormat;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.RealTimeOrder;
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

  @Option(
      names = "--order",
      paramLabel = "index|time|file",
      description = "What gives the real-time order (default: the best evidence in the file).")
  private @Nullable String order;

  /** What the options say of how to judge. */
  public CheckOptions options() {
    return order == null
        ? CheckOptions.NONE
        : CheckOptions.NONE.withOrder(RealTimeOrder.Source.named(order));
  }

  public Importer importer() {
    return new Importer(
        format == null ? null : HistoryFormat.named(format), pattern, delimiter, independent);
  }
}
