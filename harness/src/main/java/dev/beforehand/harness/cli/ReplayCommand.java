package dev.beforehand.harness.cli;

import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.cli.options.ClasspathOption;
import dev.beforehand.harness.cli.options.ConditionOptions;
import dev.beforehand.harness.cli.options.ProtocolOptions;
import dev.beforehand.harness.clocks.ClockExperiment;
import dev.beforehand.harness.load.ClockUnderTest;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.replay.ReplayFile;
import dev.beforehand.harness.replay.ReplayJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code replay}, which runs a saved failure again. */
@Command(name = "replay", description = "Runs a saved failure again, exactly.")
final class ReplayCommand implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "FILE", description = "A replay file; - is standard input.")
  private Path file = Path.of("");

  @Mixin private ClasspathOption classpath = new ClasspathOption();

  @Option(
      names = "--properties",
      paramLabel = "A",
      split = ",",
      description = "The properties to judge, in place of those in the file.")
  private List<String> properties = new ArrayList<>();

  @Mixin private ConditionOptions conditions = new ConditionOptions();
  @Mixin private CommandOutput output = new CommandOutput();

  @Override
  public Integer call() {
    // A pipe can be read only once.
    byte[] content = ReplayJson.bytesOf(file);
    UserClassLoader classes = classpath.classes();
    if (ReplayJson.isOfClock(content)) {
      String clock = ReplayJson.parseClock(file.toString(), content).clock();
      return output.report(
          ClockExperiment.of(ClockUnderTest.findSaved(clock, classes))
              .classpath(classes.classpath())
              .properties(properties.stream().map(name -> classes.property(name, null)).toList())
              .reportTo(output.folder())
              .replay(content));
    }
    ReplayFile saved = ReplayJson.parse(file.toString(), content);

    ProtocolUnderTest subject =
        ProtocolUnderTest.loadSaved(saved.protocol(), saved.clock(), saved.parameters(), classes);
    Experiment experiment = ProtocolOptions.experiment(subject);
    // Properties that are named take the place of the file's invariants too.
    Map<String, String> invariants =
        properties.isEmpty() && saved.invariants() != null ? saved.invariants() : Map.of();
    return output.report(
        conditions
            .apply(experiment, classes, invariants)
            .properties(
                properties.stream()
                    .map(name -> classes.property(name, subject.traits().workload()))
                    .toList())
            .reportTo(output.folder())
            .replay(content));
  }
}
