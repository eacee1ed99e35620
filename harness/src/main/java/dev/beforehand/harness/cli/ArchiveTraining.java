package dev.beforehand.harness.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs a little of the usual commands in the working folder. The launcher keeps the classes that
 * this loads in an archive, from which every later start maps them.
 */
final class ArchiveTraining {
  private static final String STALE_READ =
      """
      {:process 0 :type :invoke :f :write :value 1} {:process 0 :type :ok :f :write :value 1}
      {:process 0 :type :invoke :f :read} {:process 0 :type :ok :f :read :value 2}
      """;
  private static final String TWO_HOLDERS =
      """
      {"process":"a","type":"ok","f":"acquire","time":"2026-01-01T10:00:00.000Z"}
      {"process":"b","type":"ok","f":"acquire","time":"2026-01-01T10:00:01.000Z"}
      {"process":"a","type":"ok","f":"release","time":"2026-01-01T10:00:02.000Z"}
      """;
  private static final List<String> COMMANDS =
      List.of(
          "run --protocol lamport --faults crash,reorder --runs 20 --history run.jsonl",
          "check register.edn lock.jsonl run.jsonl",
          "explore --protocol lamport-tla --nodes 2 --set maxClock=2 --budget 0 --json",
          "--help");

  private ArchiveTraining() {}

  public static void main(String[] args) throws IOException {
    Files.writeString(Path.of("register.edn"), STALE_READ);
    Files.writeString(Path.of("lock.jsonl"), TWO_HOLDERS);
    for (String command : COMMANDS) {
      Main.run(
          command.split(" ", -1),
          OutputStream.nullOutputStream(),
          new PrintWriter(Writer.nullWriter()));
    }
  }
}
