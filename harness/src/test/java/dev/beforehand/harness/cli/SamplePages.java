package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.locks.ToyLockPages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Each kind of page, made as a user makes it. */
enum SamplePages {
  SIMULATOR,
  EXPLORE,
  CHECK,
  BENCH,
  TCP,
  REAL_LOCK,
  CORPUS;

  /** Its verdict turns on the initial value, and so on the options. */
  private static final String READS_ZERO =
      """
      {"process":0,"type":"invoke","f":"read"}
      {"process":0,"type":"ok","f":"read","value":0}
      {"process":1,"type":"invoke","f":"write","value":1}
      {"process":1,"type":"ok","f":"write","value":1}
      """;

  private static final String TWO_HOLD =
      """
      {"process":0,"type":"invoke","f":"acquire","time":1}
      {"process":0,"type":"ok","f":"acquire","time":2}
      {"process":1,"type":"invoke","f":"acquire","time":3}
      {"process":1,"type":"ok","f":"acquire","time":4}
      """;

  /** Writes the pages and their index to the folder, and returns them all. */
  List<Path> write(Path folder) throws IOException {
    if (this == TCP || this == REAL_LOCK) {
      need(Toxiproxy.onPath().isPresent(), "toxiproxy-server on the PATH");
    }
    switch (this) {
      case SIMULATOR -> {
        run(folder, "run --protocol lamport --faults reorder --properties exclusion");
        run(folder, "run --protocol lamport --faults crash --properties progress --runs 20");
        run(folder, "run --protocol lease --faults pause --properties exclusion");
        run(folder, "run --protocol state-machine --set localReads=true --runs 20");
        run(folder, "run --protocol lamport --faults delay --runs 5 --always-report");
      }
      case EXPLORE ->
          run(
              folder,
              "explore --protocol lamport --nodes 2 --faults reorder --properties exclusion");
      case CHECK -> {
        Path holds = Files.writeString(folder.resolve("semaphore.jsonl"), TWO_HOLD);
        run(folder, "check --always-report --permits 2", holds);
        for (String initial : List.of("0", "7")) {
          Path file = Files.writeString(folder.resolve("from" + initial + ".jsonl"), READS_ZERO);
          run(folder, "check --always-report --initial " + initial, file);
        }
      }
      case BENCH -> run(folder, "bench --protocol lamport --latency 1ms,10ms");
      case TCP -> {
        run(folder, "run --protocol lamport --runtime tcp --faults crash --runs 2 --always-report");
        run(folder, "run --protocol lamport --runtime tcp --runs 1 --always-report");
      }
      case REAL_LOCK -> ToyLockPages.write(folder);
      case CORPUS -> {
        String place = System.getProperty("beforehand.corpus", "");
        need(!place.isEmpty(), "-Dbeforehand.corpus=FOLDER");
        Path corpus = Path.of(System.getProperty("beforehand.root", "")).resolve(place);
        run(folder, "check", corpus.resolve("knossos/mutex-bad-etcd.edn"));
        run(
            folder,
            "check --always-report --initial 0",
            corpus.resolve("knossos/multi-register-good-multi-register.edn"));
        run(folder, "check --always-report", corpus.resolve("shiviz/chord.log"));
      }
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".html")).sorted().toList();
    }
  }

  static void need(boolean present, String what) {
    if (!present) {
      System.err.println("SKIPPED: a test of pages needs " + what);
    }
    assumeTrue(present);
  }

  private static void run(Path folder, String command, Path... files) {
    Stream<Object> words =
        Stream.of(command.split(" ", -1), files, new Object[] {"--out", folder})
            .flatMap(Stream::of);
    Cli cli = Cli.run(words.toArray());
    assertThat(cli.status()).as(cli.out() + cli.err()).isIn(0, 1, 3);
  }
}
