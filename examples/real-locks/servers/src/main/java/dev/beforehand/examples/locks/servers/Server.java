package dev.beforehand.examples.locks.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.beforehand.faults.live.ProcessGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A private server on loopback, which ends with this JVM at the latest. */
public final class Server {
  private static final InetAddress HOST = InetAddress.getLoopbackAddress();
  private static final Duration LONGEST_START = Duration.ofSeconds(90);
  private static final int START_ATTEMPTS = 5;

  private final Path folder;
  private final int port;
  private final String ready;
  private final List<String> command;
  private ProcessGroup process;

  /**
   * Starts a server, and waits until it takes connections.
   *
   * @param folder where it runs, and where its log goes
   * @param ready what it logs once it serves
   */
  public Server(Path folder, int port, String ready, List<String> command)
      throws IOException, InterruptedException {
    this.folder = folder;
    this.port = port;
    this.ready = ready;
    this.command = command;
    process = start();
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, HOST)) {
      return socket.getLocalPort();
    }
  }

  public String address() {
    return HOST.getHostAddress() + ":" + port;
  }

  /** Kills the server without warning, starts it again, and gives its address. */
  public synchronized String restart() throws IOException, InterruptedException {
    process.kill();
    process = start();
    return address();
  }

  /** Asks the server to end, so that it frees its shared memory, and kills it if it does not. */
  public synchronized void stop() throws InterruptedException {
    process.leader().toHandle().destroy();
    process.leader().waitFor(3, TimeUnit.SECONDS);
    process.kill();
  }

  private ProcessGroup start() throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    long end = System.nanoTime() + LONGEST_START.toNanos();
    // A server gives up while the children of its last life still hold its port or memory.
    for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
      Thread.sleep(200L * attempt);
      ProcessGroup started =
          new ProcessGroup(
              command,
              builder ->
                  builder
                      .directory(folder.toFile())
                      .redirectErrorStream(true)
                      .redirectOutput(log.toFile()));
      while (started.leader().isAlive() && System.nanoTime() - end < 0) {
        if (Files.readString(log, ISO_8859_1).contains(ready) && listens()) {
          return started;
        }
        Thread.sleep(20);
      }
      started.kill();
    }
    throw new IOException(
        "%s did not start; .ci/locks installs the servers.%n%s"
            .formatted(String.join(" ", command), Files.readString(log, ISO_8859_1)));
  }

  private boolean listens() {
    try (Socket socket = new Socket(HOST, port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }
}
