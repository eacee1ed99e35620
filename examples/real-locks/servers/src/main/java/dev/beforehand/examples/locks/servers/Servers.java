package dev.beforehand.examples.locks.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Starts private servers. Redis and PostgreSQL each ask for its password, if it is given one. */
public final class Servers {
  // PostgreSQL refuses to run as root.
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private Servers() {}

  /** A server that saves nothing, and so restarts empty. */
  public static Server redis(Path folder, String password)
      throws IOException, InterruptedException {
    int port = Server.freePort();
    List<String> command =
        List.of(
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            "" + port,
            "--save",
            "",
            "--requirepass",
            password);
    return Server.started(folder, port, "Ready to accept connections", command);
  }

  /** A server with the user {@code test}, whose password crosses the wire as plain text. */
  public static Server postgres(Path folder, String password)
      throws IOException, InterruptedException {
    List<String> init = postgresProgram("initdb", "-Ddata", "-Utest", "--no-sync");
    if (password.isEmpty()) {
      init.add("--auth=trust");
    } else {
      init.addAll(
          List.of(
              "--auth=password",
              "--pwfile=" + Files.writeString(folder.resolve("password"), password)));
    }
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    Process process =
        new ProcessBuilder(init).directory(folder.toFile()).redirectErrorStream(true).start();
    String log = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("initdb failed: " + log);
    }
    int port = Server.freePort();
    List<String> command =
        postgresProgram(
            "postgres",
            "-Ddata",
            "--listen_addresses=127.0.0.1",
            "--port=" + port,
            "--unix_socket_directories=",
            "--dynamic_shared_memory_type=mmap",
            "--max_connections=300",
            "--lc_messages=C",
            "--fsync=off");
    return Server.started(folder, port, "ready to accept connections", command);
  }

  /** A server with the database {@code test}, which lets any user in. */
  public static Server mariadb(Path folder) throws IOException, InterruptedException {
    int port = Server.freePort();
    Files.createDirectories(folder.resolve("data/test"));
    List<String> command =
        List.of(
            "/usr/sbin/mariadbd",
            "--no-defaults",
            "--user=" + System.getProperty("user.name"),
            "--datadir=" + folder.resolve("data"),
            "--socket=socket",
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--skip-grant-tables",
            "--skip-name-resolve",
            "--loose-feedback=OFF",
            "--max-connections=300",
            "--innodb-flush-log-at-trx-commit=0");
    return Server.started(folder, port, "ready for connections", command);
  }

  /** A server of the {@code mongod} on the PATH, which lets any user in. */
  public static Server mongodb(Path folder) throws IOException, InterruptedException {
    int port = Server.freePort();
    List<String> command =
        List.of(
            "mongod",
            "--bind_ip=127.0.0.1",
            "--port=" + port,
            "--dbpath=.",
            "--nounixsocket",
            "--setParameter=diagnosticDataCollectionEnabled=false");
    return Server.started(folder, port, "Waiting for connections", command);
  }

  private static List<String> postgresProgram(String program, String... arguments)
      throws IOException {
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
