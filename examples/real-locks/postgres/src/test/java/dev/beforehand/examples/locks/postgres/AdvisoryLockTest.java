package dev.beforehand.examples.locks.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.examples.locks.servers.LockContract;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.harness.locks.LockExperiment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdvisoryLockTest extends LockContract {
  // PostgreSQL refuses to run as root.
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private Server server;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    Process init =
        new ProcessBuilder(command("initdb", "-Ddata", "-Utest", "--auth=trust", "--no-sync"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String log = new String(init.getInputStream().readAllBytes(), UTF_8);
    assertThat(init.waitFor()).as(log).isZero();
    int port = Server.freePort();
    List<String> command =
        command(
            "postgres",
            "-Ddata",
            "--listen_addresses=127.0.0.1",
            "--port=" + port,
            "--unix_socket_directories=",
            "--dynamic_shared_memory_type=mmap",
            "--lc_messages=C",
            "--fsync=off");
    server = new Server(folder, port, "ready to accept connections", command);
  }

  @AfterAll
  void stop() throws InterruptedException {
    server.stop();
  }

  @Override
  protected LockExperiment lock() {
    return LockExperiment.of("postgres-advisory", AdvisoryLock::new, server.address())
        .onRestart(any -> server.restart());
  }

  @Test
  void aHolderLosesTheLockWithItsConnectionAndCarriesOn() {
    quick()
        .faults("reset")
        .runs(SEEDS)
        .assertViolates("no-lost-update")
        .assertViolates("within-lease")
        .assertHolds("single-grant", "progress");
  }

  private static List<String> command(String program, String... arguments) throws IOException {
    List<String> words = new ArrayList<>();
    if (ROOT) {
      words.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    }
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      words.add(versions.max(Comparator.naturalOrder()).orElseThrow() + "/bin/" + program);
    }
    words.addAll(List.of(arguments));
    return words;
  }
}
