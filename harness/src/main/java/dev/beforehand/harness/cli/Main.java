package dev.beforehand.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.harness.output.FileNames;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.TextReport;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. */
@Command(
    name = "beforehand",
    description = "Tests logical clocks and distributed locks.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    abbreviateSynopsis = true,
    commandListHeading = "%nCommands:%n",
    sortOptions = false,
    usageHelpAutoWidth = true,
    versionProvider = Main.Version.class,
    footer = {
      "",
      "Exit status: 0 holds, 1 violated, 2 bad usage or input, 3 unknown,",
      "4 Beforehand failed."
    })
public final class Main {
  // Reading a command's options takes picocli tens of milliseconds, so only the one named is read.
  private static final List<Map.Entry<String, Supplier<Object>>> COMMANDS =
      List.of(
          Map.entry("matrix", MatrixCommand::new),
          Map.entry("run", RunCommand::new),
          Map.entry("replay", ReplayCommand::new),
          Map.entry("check", CheckCommand::new),
          Map.entry("bench", BenchCommand::new),
          Map.entry("convert", ConvertCommand::new),
          Map.entry("explore", ExploreCommand::new),
          Map.entry("merge", MergeCommand::new),
          Map.entry("list", ListCommand::new));

  private Main() {}

  public static void main(String[] args) {
    // What users' code prints must not get between the lines that scripts read.
    System.setOut(System.err);
    // A class literal would load SLF4J at every start.
    System.getProperties().putIfAbsent("slf4j.provider", "dev.beforehand.threads.ReportLogging");
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
    System.exit(
        run(
            args,
            new FileOutputStream(FileDescriptor.out),
            new PrintWriter(System.err, true, UTF_8)));
  }

  /** Runs a command, and returns its exit status, which is an error if any output was lost. */
  static int run(String[] args, OutputStream out, PrintWriter err) {
    return run(COMMANDS, args, out, err);
  }

  static int run(
      List<Map.Entry<String, Supplier<Object>>> commands,
      String[] args,
      OutputStream out,
      PrintWriter err) {
    StandardOutput checked = new StandardOutput(out);
    int status = run(commands, args, new PrintWriter(checked, true, UTF_8), err);
    IOException failure = checked.failure();
    if (failure == null) {
      return status;
    }
    err.println("beforehand: cannot write to standard output: " + failure.getMessage());
    err.flush();
    return ExitStatus.worse(status, ExitStatus.BAD_INPUT);
  }

  /** Runs a command, and returns its exit status. */
  public static int run(String[] args, PrintWriter out, PrintWriter err) {
    return run(COMMANDS, args, out, err);
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // The trace is what a report of our own bug needs.
  private static int run(
      List<Map.Entry<String, Supplier<Object>>> commands,
      String[] args,
      PrintWriter out,
      PrintWriter err) {
    CommandLine line = parser(commands, args).setOut(out).setErr(err);
    try {
      line.parseArgs(args);
      if (CommandLine.printHelpIfRequested(line.getParseResult())) {
        return ExitStatus.HOLDS;
      }
      CommandLine.ParseResult command = line.getParseResult().subcommand();
      if (command == null) {
        line.usage(err);
        return ExitStatus.BAD_INPUT;
      }
      return call(command.commandSpec());
    } catch (ParameterException e) {
      err.println("beforehand: " + TextReport.safe(String.valueOf(e.getMessage())));
      UnmatchedArgumentException.printSuggestions(e, err);
      err.println("See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
      return ExitStatus.BAD_INPUT;
    } catch (InputException e) {
      err.println("beforehand: " + TextReport.safe(String.valueOf(e.getMessage())));
      return ExitStatus.BAD_INPUT;
    } catch (OutOfMemoryError e) {
      boolean json = List.of(args).contains("--json");
      out.println(
          json
              ? JsonResult.unknown(CommandOutput.outOfMemory())
              : "unknown: " + CommandOutput.outOfMemory());
      return ExitStatus.UNKNOWN;
    } catch (Exception | Error e) {
      err.println("beforehand: internal failure; please report it with this trace");
      e.printStackTrace(err);
      return ExitStatus.FAILED;
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** The parser of these arguments, which may name one of these commands. */
  static CommandLine parser(List<Map.Entry<String, Supplier<Object>>> commands, String[] args) {
    CommandLine line = new CommandLine(new Main());
    boolean named =
        args.length > 0 && commands.stream().anyMatch(any -> any.getKey().equals(args[0]));
    for (Map.Entry<String, Supplier<Object>> command : commands) {
      if (!named || command.getKey().equals(args[0])) {
        line.addSubcommand(command.getKey(), command.getValue().get());
      }
    }
    line.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
    line.setHelpFactory(new GroupedHelp.Factory());
    line.registerConverter(Path.class, Main::path);
    return line;
  }

  private static int call(CommandLine.Model.CommandSpec command) throws Exception {
    Callable<Integer> work = () -> (Integer) ((Callable<?>) command.userObject()).call();
    for (CommandLine.Model.CommandSpec mixin : command.mixins().values()) {
      if (mixin.userObject() instanceof CommandOutput output) {
        return output.around(work);
      }
    }
    return work.call();
  }

  private static Path path(String name) {
    try {
      return FileNames.parse(name);
    } catch (InputException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"beforehand " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
