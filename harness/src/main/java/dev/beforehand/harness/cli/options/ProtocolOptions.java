package dev.beforehand.harness.cli.options;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Property;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.clocks.ClockExperiment;
import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.ClockUnderTest;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Workload;
import dev.beforehand.workloads.uniqueids.UniqueIds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say what is under test, beside the protocol's name. */
public final class ProtocolOptions {
  private static final Set<String> FOR_CLOCK_ALONE =
      Set.of(
          "--clock",
          "--faults",
          "--nodes",
          "--seed",
          "--runs",
          "--max-time",
          "--threads",
          "--no-shrink",
          "--always-report",
          "--properties",
          "--classpath",
          "--history",
          "--json",
          "--out",
          "--no-report");

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec spec;

  @Option(
      names = "--clock",
      paramLabel = "C",
      description =
          "A built-in clock, or a class (default ${DEFAULT-VALUE}). With no protocol, it is tested by itself, and may be an id generator.")
  private String clock = BuiltInCatalog.DEFAULT_CLOCK;

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A parameter of the protocol.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--properties",
      paramLabel = "A",
      split = ",",
      description = "The properties to judge, in place of the protocol's own.")
  private List<String> properties = new ArrayList<>();

  @Option(
      names = "--max-clock-error",
      paramLabel = "D",
      description =
          "How far skew may put a clock off (default: what the protocol states, if anything).")
  private @Nullable String maxClockError;

  @Mixin private ClasspathOption classpath = new ClasspathOption();

  public UserClassLoader classes() {
    return classpath.classes();
  }

  public ProtocolUnderTest subject(String protocol) {
    return ProtocolUnderTest.load(protocol, clock, parameters, classpath.classes());
  }

  /** The properties that were named, if any. */
  public List<Property> properties(Workload<?> workload) {
    return properties.stream().map(name -> classes().property(name, workload)).toList();
  }

  public Experiment experiment(String protocol) {
    ProtocolUnderTest subject = subject(protocol);
    Experiment experiment = experiment(subject).properties(properties(subject.traits().workload()));
    return maxClockError == null
        ? experiment
        : experiment.maxClockError(Duration.ofNanos(Durations.parse(maxClockError)));
  }

  /**
   * The experiment on the clock by itself, if one was named and no protocol. An option that it
   * would ignore is refused.
   */
  public Optional<ClockExperiment> clockAlone(SearchOptions search) {
    List<String> given =
        requireNonNull(spec).commandLine().getParseResult().matchedOptions().stream()
            .map(OptionSpec::longestName)
            .toList();
    if (!given.contains("--clock") || given.contains("--protocol")) {
      return Optional.empty();
    }
    for (String name : given) {
      if (!FOR_CLOCK_ALONE.contains(name)) {
        throw new InputException(
            name + " needs --protocol; --clock alone tests the clock by itself");
      }
    }
    return Optional.of(
        search.apply(
            ClockExperiment.of(ClockUnderTest.find(clock, classes()))
                .classpath(classes().classpath())
                .properties(properties(new UniqueIds()))));
  }

  /** An experiment on the classes and parameters of this subject. */
  public static Experiment experiment(ProtocolUnderTest subject) {
    @SuppressWarnings("unchecked") // The class of a protocol is that of a protocol.
    Class<? extends Service<?, ?>> type =
        (Class<? extends Service<?, ?>>) subject.protocol().getClass();
    Experiment experiment =
        Beforehand.test(type).clock(subject.clock().getClass()).classpath(subject.classpath());
    subject.parameters().forEach(experiment::set);
    return experiment;
  }
}
