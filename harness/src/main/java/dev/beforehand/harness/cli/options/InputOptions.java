package dev.beforehand.harness.cli.options;

import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.HistoryFormat;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read histories. */
public final class InputOptions {
  @Option(
      names = "--format",
      paramLabel = "json|text|trace|edn|jepsen-log|shiviz",
      description = "The files' format (default: by extension, or else by the first record).")
  private @Nullable String format;

  @Option(
      names = "--pattern",
      paramLabel = "REGEX",
      description =
          "A line of a text log, whose groups are its fields. For shiviz, an event, with the groups"
              + " host, clock and event (default: the log's own, or else GoVector's).")
  private @Nullable String pattern;

  @Option(
      names = "--delimiter",
      paramLabel = "REGEX",
      description = "For shiviz, the line before each execution. The group trace names it.")
  private @Nullable String delimiter;

  @Option(
      names = "--field",
      paramLabel = "NAME=PATH[,PATH]",
      description = "Where a log has a field, as in key=mdc.job or process=host,thread_name.")
  private List<String> fields = new ArrayList<>();

  @Option(
      names = "--event",
      paramLabel = "TEXT=TYPE:F",
      description =
          "What a line means whose field event is this text, as in Locked=ok:acquire. Other lines"
              + " are passed over.")
  private List<String> events = new ArrayList<>();

  @Option(
      names = "--time-unit",
      paramLabel = "s|ms|us|ns",
      description = "The unit of times and leases that are numbers (default: ns).")
  private @Nullable String timeUnit;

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
        format == null ? null : HistoryFormat.named(format),
        pattern,
        delimiter,
        independent,
        mapping());
  }

  private FieldMapping mapping() {
    FieldMapping mapping =
        timeUnit == null ? FieldMapping.NONE : FieldMapping.NONE.timeUnit(timeUnit);
    for (String field : fields) {
      int sign = requireSign(field.indexOf('='), "--field", field, "key=mdc.job");
      String name = field.substring(0, sign);
      if (mapping.fields().containsKey(name)) {
        throw new InputException("--field " + name + " is given twice; join its paths by a comma");
      }
      mapping = mapping.field(name, field.substring(sign + 1).split(",", -1));
    }
    for (String event : events) {
      int sign = requireSign(event.lastIndexOf('='), "--event", event, "Locked=ok:acquire");
      mapping = mapping.event(event.substring(0, sign), event.substring(sign + 1));
    }
    return mapping;
  }

  private static int requireSign(int place, String option, String given, String example) {
    if (place < 1) {
      throw new InputException(
          "%s takes a pair such as %s, not '%s'".formatted(option, example, given));
    }
    return place;
  }
}
