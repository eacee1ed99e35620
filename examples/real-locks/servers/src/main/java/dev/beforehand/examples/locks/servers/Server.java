package dev.beforehand.examples.locks.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.ProcessGroup;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.services.ServerCluster;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A private server on loopback, which ends with this JVM at the latest. */
public final class Server implements ServerCluster.Member {
  private static final InetAddress HOST = InetAddress.getLoopbackAddress();
  private static final Duration LONGEST_START = Duration.ofSeconds(90);
  private static final int START_ATTEMPTS = 5;
  private static final int FIRST_PORT = 12_000;
  private static final int LAST_PORT = 32_000;
  private static final int PORTS_TRIED = 1000;
  private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final int port;
  private final String ready;
  private final List<String> command;
  private volatile @Nullable ProcessGroup process;

  /**
   * A server that has not been started.
   *
   * @param folder where it runs, and where its log goes
   * @param ready what it logs once it serves
   */
  public Server(Path folder, int port, String ready, List<String> command) {
    this.folder = folder;
    this.port = port;
    this.ready = ready;
    this.command = command;
  }

  /** Starts a server, and waits until it takes connections. */
  public static Server started(Path folder, int port, String ready, List<String> command)
      throws IOException, InterruptedException {
    Server server = new Server(folder, port, ready, command);
    server.start();
    return server;
  }

  /** An address on loopback at which nothing listens. */
  public static Address freeAddress() throws IOException {
    return new Address(HOST.getHostAddress(), freePort());
  }

  /**
   * A port that is free, and that this JVM has not given out. It is below those that the system
   * hands to relays and connections, so that none takes it while its server is down.
   */
  public static int freePort() throws IOException {
    for (int tries = 0; tries < PORTS_TRIED; tries++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);
      if (PORTS_GIVEN.add(port)) {
        try (ServerSocket socket = new ServerSocket(port, 1, HOST)) {
          return socket.getLocalPort();
        } catch (BindException e) {
          // Another process has it.
        }
      }
    }
    throw new IOException("found no free port");
  }

  public String address() {
    return HOST.getHostAddress() + ":" + port;
  }

  @Override
  public Address clientAddress() {
    return Address.parse(address());
  }

  /** Kills the server without warning, starts it again, and gives its address. */
  public synchronized String restart() throws IOException, InterruptedException {
    kill();
    start();
    return address();
  }

  /** Asks the server to end, so that it frees its shared memory, and kills it if it does not. */
  public synchronized void stop() throws InterruptedException {
    Process leader = requireNonNull(process).leader();
    leader.toHandle().destroy();
    leader.waitFor(3, TimeUnit.SECONDS);
    kill();
  }

  @Override
  public void kill() {
    Optional.ofNullable(process).ifPresent(ProcessGroup::kill);
  }

  @Override
  public void pause() {
    requireNonNull(process).pause();
  }

  @Override
  public void resume() {
    requireNonNull(process).resume();
  }

  @Override
  public void start() throws IOException, InterruptedException {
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
      process = started;
      while (started.leader().isAlive() && System.nanoTime() - end < 0) {
        if (Files.readString(log, ISO_8859_1).contains(ready) && listens()) {
          return;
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
