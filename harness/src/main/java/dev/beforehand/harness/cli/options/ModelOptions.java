package dev.beforehand.harness.cli.options;

import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.jepsen.EdnReader;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the property linearizable. */
public final class ModelOptions {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,7}) *([mg])i?b?");

  @Option(
      names = "--model",
      paramLabel = "M",
      description =
          "Judge linearizability alone, by register, cas-register, versioned-register, multi-register, kv, mutex,"
              + " owned-mutex, reentrant-mutex or a class on --classpath (default: the model that"
              + " the operations name).")
  private @Nullable String model;

  @Option(
      names = "--initial",
      paramLabel = "VALUE",
      description = "What each register or key holds at first, in EDN (default: nil).")
  private @Nullable String initial;

  @Option(
      names = "--time-limit",
      paramLabel = "D",
      description = "How long to search each history for a linearization (default: 1m).")
  private @Nullable String timeLimit;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      description = "The memory for that search, such as 500MB (default: half of the heap).")
  private @Nullable String memoryLimit;

  /** What the options say of how to judge, but for the model. */
  public CheckOptions options() {
    CheckOptions options = CheckOptions.NONE;
    options = initial == null ? options : options.withInitial(EdnReader.value(initial));
    options =
        timeLimit == null
            ? options
            : options.withTimeLimit(Duration.ofNanos(Durations.parse(timeLimit)));
    return memoryLimit == null ? options : options.withMemoryLimit(bytes(memoryLimit));
  }

  /** Linearizability by the model that is named, if one is. */
  public Optional<Linearizable> property(UserClassLoader classes) {
    return Optional.ofNullable(model)
        .map(name -> new Linearizable().model(model(name, options().initial(), classes)));
  }

  private static Model<?, ?> model(String name, @Nullable Object first, UserClassLoader classes) {
    Class<?> own = classes.find(name, Model.class).orElse(null);
    if (own != null && first != null) {
      throw new InputException("--initial is for built-in models; " + name + " has initial()");
    }
    return own != null
        ? (Model<?, ?>) UserClassLoader.create(own, Map.of())
        : Models.named(name, first);
  }

  private static long bytes(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      throw new InputException("'" + text + "' is not a size such as 500MB or 2GB");
    }
    return Long.parseLong(size.group(1)) << (size.group(2).equalsIgnoreCase("m") ? 20 : 30);
  }
}
