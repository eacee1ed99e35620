package dev.beforehand.harness.cli;

import static java.util.Objects.requireNonNull;

import dev.beforehand.harness.ClusterAdapter;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.search.Cluster;
import dev.beforehand.harness.search.ProtocolSearch;
import dev.beforehand.harness.search.SeedRange;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The commands {@code run} and {@code matrix} on a cluster. The driver and the executors each build
 * the test from the same arguments, so none of the user's objects has to be serialisable.
 */
public final class ClusterCommandLine {
  private static final Map<String, String> REFUSED =
      Map.of(
          "--classpath", "give your jars to spark-submit with --jars, which ships them",
          "--exec", "only the simulator runs there",
          "--exhaustive", "the model checker runs on one machine");

  private final List<String> args;
  private final List<Path> jars;

  /** A command's arguments, and where the user's jars are on this machine. */
  public ClusterCommandLine(List<String> args, List<Path> jars) {
    this.args = List.copyOf(args);
    this.jars = List.copyOf(jars);
  }

  /**
   * Runs the command as the driver, and returns its exit status.
   *
   * @param clusters who makes the runs of each of the command's searches, counted from 0
   */
  public int run(IntFunction<Cluster> clusters, OutputStream out, PrintWriter err) {
    for (String arg : args) {
      String option = arg.split("=", 2)[0];
      if (REFUSED.containsKey(option)) {
        err.println("beforehand: " + option + " is not for a cluster; " + REFUSED.get(option));
        return ExitStatus.BAD_INPUT;
      }
    }
    for (String property : SeedRange.PROPERTIES) {
      if (!System.getProperty(property, "").isBlank()) {
        err.println(
            "beforehand: executors would not see the system property "
                + property
                + "; give --seed or --max-time");
        return ExitStatus.BAD_INPUT;
      }
    }
    return Main.run(
        commands((test, search) -> ClusterAdapter.searchOn(clusters.apply(search), test)),
        withJars(),
        out,
        err);
  }

  /** One of the command's searches, for an executor. */
  public ProtocolSearch search(int index) {
    String[] all = withJars();
    Object command =
        requireNonNull(Main.parser(commands((test, search) -> {}), all).parseArgs(all).subcommand())
            .commandSpec()
            .userObject();
    return ClusterAdapter.searchOf(((SearchCommand) command).experiment(index));
  }

  private static List<Map.Entry<String, Supplier<Object>>> commands(
      ObjIntConsumer<Experiment> beforeSearch) {
    return List.of(
        Map.entry("matrix", () -> new MatrixCommand(beforeSearch)),
        Map.entry("run", () -> new RunCommand(beforeSearch)));
  }

  private String[] withJars() {
    List<String> all = new ArrayList<>(args);
    if (!jars.isEmpty() && !args.isEmpty() && !args.get(0).startsWith("-")) {
      String joined =
          jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
      all.add(1, "--classpath=" + joined);
    }
    return all.toArray(String[]::new);
  }
}
