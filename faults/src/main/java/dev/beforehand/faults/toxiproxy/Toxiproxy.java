package dev.beforehand.faults.toxiproxy;

import dev.beforehand.faults.live.ExitHook;
import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.live.ProcessGroup;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import eu.rekawek.toxiproxy.ToxiproxyClient;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Toxiproxy server, of which only the proxies made here are ever touched. Closing it, or the end
 * of the JVM, deletes them and stops a server that was started here. Safe for several threads.
 */
public final class Toxiproxy implements AutoCloseable {
  private static final String BINARY = "toxiproxy-server";
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration DEADLINE = Duration.ofSeconds(15);
  private static final int START_ATTEMPTS = 3;

  private final ToxiproxyClient client;
  private final DeadlineExecutor executor;
  private final String listenHost;
  // What ends a private server, whose proxies go with it.
  private final @Nullable Runnable stop;
  private final String prefix = "beforehand-" + UUID.randomUUID() + "-";
  private final List<TcpProxy> proxies = new ArrayList<>();
  private final ExitHook atExit;
  private int made;
  private boolean closed;

  Toxiproxy(String host, int port, String listenHost, @Nullable Runnable stop, Duration deadline) {
    this.client = new ToxiproxyClient(host, port);
    this.executor = new DeadlineExecutor(deadline);
    this.listenHost = listenHost;
    this.stop = stop;
    this.atExit = new ExitHook(this::release);
  }

  /** The server's program on the PATH, if it is there. */
  public static Optional<Path> onPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, BINARY))
        .filter(Toxiproxy::isProgram)
        .findFirst();
  }

  /** Attaches to the address if there is one, and else starts a private server. */
  public static Toxiproxy open(@Nullable String address, @Nullable Path binary) {
    return address == null ? start(binary) : attach(address, LOOPBACK, null);
  }

  /**
   * Starts a private server on loopback.
   *
   * @param binary the server's program, or null for the one on the PATH
   * @throws InputException if there is no such program, or it does not start
   */
  static Toxiproxy start(@Nullable Path binary) {
    Path program = binary != null ? binary : onPath().orElseThrow(Toxiproxy::notInstalled);
    if (!isProgram(program)) {
      throw new InputException(program + " is not a program that can be run");
    }
    // The server cannot pick its own port, and another program may take the one picked for it.
    for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
      int port = freePort();
      ProcessGroup server = launch(program, port);
      Toxiproxy toxiproxy = new Toxiproxy(LOOPBACK, port, LOOPBACK, server::kill, DEADLINE);
      long end = System.nanoTime() + DEADLINE.toNanos();
      while (server.leader().isAlive() && System.nanoTime() < end) {
        if (toxiproxy.answers()) {
          return toxiproxy;
        }
        LockSupport.parkNanos(10 * Durations.MILLISECOND);
      }
      toxiproxy.close();
    }
    throw new InputException(program + " did not start as a Toxiproxy server");
  }

  /**
   * Uses a private server that the caller has started and will stop.
   *
   * @param address its API, as {@code host:port}
   * @param listenHost the address of the server's machine on which its proxies listen and are
   *     reached
   * @throws InputException if no Toxiproxy answers there
   */
  public static Toxiproxy borrow(String address, String listenHost) {
    return attach(address, listenHost, () -> {});
  }

  private static Toxiproxy attach(String address, String listenHost, @Nullable Runnable stop) {
    HostPort api = parse(address.strip());
    Toxiproxy toxiproxy = new Toxiproxy(api.host(), api.port(), listenHost, stop, DEADLINE);
    if (!toxiproxy.answers()) {
      toxiproxy.close();
      throw new InputException("no Toxiproxy answers at " + address);
    }
    return toxiproxy;
  }

  /** Makes a proxy, on a free port, for connections to the target. */
  public synchronized TcpProxy createProxy(HostPort target) {
    if (closed) {
      throw new ToxiproxyException("Toxiproxy was closed", null);
    }
    proxies.removeIf(TcpProxy::isClosed);
    TcpProxy proxy = new TcpProxy(client, executor, prefix + made++, listenHost, target);
    proxies.add(proxy);
    return proxy;
  }

  @Override
  public void close() {
    if (atExit.withdraw()) {
      release();
    }
  }

  private synchronized void release() {
    closed = true;
    try (executor) {
      if (stop != null) {
        stop.run();
      } else {
        proxies.forEach(TcpProxy::close);
      }
    }
  }

  private boolean answers() {
    try {
      executor.run("tell its version", client::version);
      return true;
    } catch (ToxiproxyException e) {
      return false;
    }
  }

  private static HostPort parse(String address) {
    try {
      return HostPort.parse(address.replaceFirst("^http://", "").replaceFirst("/.*", ""));
    } catch (InputException e) {
      throw new InputException(
          "a Toxiproxy address is host:port, such as localhost:8474, not " + address);
    }
  }

  private static ProcessGroup launch(Path program, int port) {
    String path = program.toAbsolutePath().toString();
    return new ProcessGroup(
        List.of(path, "-host", LOOPBACK, "-port", Integer.toString(port)),
        builder ->
            builder
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .environment()
                .put("LOG_LEVEL", "fatal"));
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  private static InputException notInstalled() {
    return new InputException(
        BINARY
            + " is not on the PATH. Install it with 'brew install toxiproxy', or from"
            + " https://github.com/Shopify/toxiproxy/releases under that name; or give its"
            + " path (--toxiproxy-server) or the address of one that runs (--toxiproxy)");
  }
}
