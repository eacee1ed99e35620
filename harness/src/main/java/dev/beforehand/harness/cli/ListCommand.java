package dev.beforehand.harness.cli;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.impl.Service;
import dev.beforehand.workloads.catalog.WorkloadCatalog;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command {@code list}, which names what is built in. */
@Command(
    name = "list",
    description = "Lists the protocols, clocks, workloads, faults and properties.")
final class ListCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print one JSON object a line, and nothing else.")
  private boolean json;

  @Spec private @Nullable CommandSpec command;

  private String heading = "";

  @Override
  public Integer call() {
    for (BuiltInCatalog.Item<Service<?, ?>> item : BuiltInCatalog.protocols()) {
      Map<String, String> parameters = UserClassLoader.parametersOf(item.type());
      String defaults = parameters.isEmpty() ? "" : " " + parameters;
      print(
          "protocol",
          item.name(),
          item.description() + defaults.replace('{', '(').replace('}', ')'));
    }
    BuiltInCatalog.clocks().forEach(item -> print("clock", item.name(), item.description()));
    WorkloadCatalog.all().forEach(one -> print("workload", one.name(), one.description()));
    print("fault", FaultKind.NONE, "Reliable FIFO links with small random delays");
    for (FaultKind kind : FaultKind.values()) {
      print("fault", kind.toString(), kind.description());
    }
    Checker.builtIn()
        .forEach(property -> print("property", property.name(), property.description()));
    return ExitStatus.HOLDS;
  }

  private void print(String kind, String name, String description) {
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    if (json) {
      out.println(
          new JsonResult().put("kind", kind).put("name", name).put("description", description));
      return;
    }
    if (!kind.equals(heading)) {
      out.println(
          (heading.isEmpty() ? "" : "\n")
              + (kind.equals("property") ? "properties:" : kind + "s:"));
      heading = kind;
    }
    out.printf("  %-18s %s%n", name, description);
  }
}
