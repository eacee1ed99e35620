package dev.beforehand.harness.cli;

import dev.beforehand.harness.output.FolderMerger;
import dev.beforehand.harness.output.IndexRows;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.index.IndexRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command {@code merge}, which joins output folders. */
@Command(
    name = "merge",
    description = "Joins output folders, such as those of shards, into one index.")
final class MergeCommand implements Callable<Integer> {
  @CommandLine.Parameters(
      paramLabel = "DIR",
      arity = "1..*",
      description = "Folders that --out named.")
  private List<Path> folders = new ArrayList<>();

  @Mixin private CommandOutput output = new CommandOutput();

  @Override
  public Integer call() {
    Path target = output.folder();
    if (target == null) {
      throw new InputException("merge writes an index, so it cannot take --no-report");
    }
    FolderMerger.MergedIndex merged = FolderMerger.merge(folders, target);
    int status = ExitStatus.HOLDS;
    for (IndexRow row : merged.rows()) {
      output.result(() -> json(row).put("index", merged.index()), () -> "");
      status = ExitStatus.worse(status, ExitStatus.of(IndexRows.verdict(row)));
    }
    output.text(TextReport.matrix(merged.rows()));
    output.index(merged.index());
    output.writeFailed(merged.failure());
    return status;
  }

  private static JsonResult json(IndexRow row) {
    Map<String, String> verdicts = new LinkedHashMap<>();
    row.cells().forEach((property, cell) -> verdicts.put(property, cell.verdict().toString()));
    return new JsonResult()
        .put("protocol", row.subject())
        .put("fault", row.label())
        .put("setup", row.setup())
        .put("verdict", IndexRows.verdict(row).toString())
        .put("properties", verdicts)
        .put("stats", Map.of("runs", row.runs()));
  }
}
