package dev.beforehand.harness.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * A command's help, with its options grouped by use. Picocli's own groups follow the classes that
 * declare the options, and cannot hold the mixins that commands share.
 */
final class GroupedHelp extends CommandLine.Help {
  /**
   * A heading and its options. An option stands in the first group that names it.
   *
   * @param names their long names, in order and with spaces between
   * @param needs an option without which a command does not have the group
   */
  private record Group(String heading, String names, String needs) {
    Group(String heading, String names) {
      this(heading, names, "--help");
    }
  }

  private static final List<Group> GROUPS =
      List.of(
          new Group("What to test", "protocol clock set classpath nodes requests"),
          new Group("Faults", "faults crashes max-clock-error"),
          new Group("Load", "contenders hold warmup latency jitter slow", "--contenders"),
          new Group(
              "A program in any language",
              "exec workload duration patience rate clients-per-node latency topology",
              "--exec"),
          new Group(
              "What to judge",
              "properties workload invariant reachable exclusion permits model initial"),
          new Group(
              "How to read the files",
              "format merge pattern delimiter field event time-unit independent order"),
          new Group(
              "How much to search",
              "runs seed max-time time-limit memory-limit threads shard no-shrink"),
          new Group(
              "The model checker",
              "exhaustive max-faults app-messages early-timers timeouts tick max-delay max-hold"
                  + " horizon budget max-states"),
          new Group(
              "Where it runs", "runtime toxiproxy toxiproxy-server java-image toxiproxy-image"),
          new Group("Output", "to out json history always-report no-report"));

  static final class Factory implements CommandLine.IHelpFactory {
    @Override
    public CommandLine.Help create(CommandSpec command, ColorScheme colors) {
      return new GroupedHelp(command, colors);
    }
  }

  private GroupedHelp(CommandSpec command, ColorScheme colors) {
    super(command, colors);
  }

  @Override
  public String optionList() {
    List<OptionSpec> rest = new ArrayList<>(commandSpec().options());
    StringBuilder text = new StringBuilder();
    for (Group group : GROUPS) {
      if (commandSpec().findOption(group.needs) != null) {
        List<OptionSpec> options =
            Stream.of(group.names.split(" "))
                .map(name -> commandSpec().findOption("--" + name))
                .filter(Objects::nonNull)
                .filter(rest::contains)
                .toList();
        rest.removeAll(options);
        text.append(section(group.heading, options));
      }
    }
    return text + section("General", rest);
  }

  private String section(String heading, List<OptionSpec> options) {
    return options.isEmpty()
        ? ""
        : createHeading("%n" + heading + ":%n") + optionListExcludingGroups(options);
  }
}
