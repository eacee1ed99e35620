package dev.beforehand.harness.cli.options;

import dev.beforehand.checker.Property;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say what is under test, beside the protocol's name. */
public final class ProtocolOptions {
  @Option(names = "--clock", paramLabel = "C", description = "A built-in clock, or a class.")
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
