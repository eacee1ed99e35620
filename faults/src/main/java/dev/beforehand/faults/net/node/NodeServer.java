package dev.beforehand.faults.net.node;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.live.EventLoop;
import dev.beforehand.faults.net.wire.FramedSocket;
import dev.beforehand.faults.net.wire.JournalEntry;
import dev.beforehand.faults.net.wire.NodeCommand;
import dev.beforehand.faults.net.wire.WireCodec;
import dev.beforehand.histories.util.DaemonThreads;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The server in the JVM of a real process. Run after run, it hosts whichever process the
 * coordinator assigns to it, and it exits when the coordinator is gone. It serves only connections
 * that know the coordinator's secret.
 */
public final class NodeServer {
  /** The environment variable that holds the secret. */
  public static final String SECRET = "BEFOREHAND_SECRET";

  /** The environment variable that holds the port to listen on in a container. */
  public static final String CONTAINER_PORT = "BEFOREHAND_CONTAINER_PORT";

  /** What a node prints before its port. */
  public static final String LISTENS = "beforehand node listens on port ";

  private static final long ORPHAN_NANOS = 120 * Durations.SECOND;
  private static final long STALE_LINK_SECONDS = 30;

  final StepFunction function;
  final String secret;
  final WireCodec codec = new WireCodec(NodeServer.class.getClassLoader());
  final EventLoop loop = new EventLoop("node", NodeServer::exitOnFailure);
  private final Map<String, CompletableFuture<LinkReceiver>> receivers = new ConcurrentHashMap<>();
  private final CompletableFuture<FramedSocket> journal = new CompletableFuture<>();
  private final List<byte[]> warmupEntries;
  private final Runnable cancelOrphanExit =
      loop.at(System.nanoTime() + ORPHAN_NANOS, NodeServer::exit);
  private @Nullable ProtocolHost host;

  private NodeServer(StepFunction function, String secret) {
    this.function = function;
    this.secret = secret;
    this.warmupEntries = JvmWarmup.run(function, codec);
  }

  /** Serves the coordinator that started this JVM, and never returns. */
  public static void serve(StepFunction function) throws IOException {
    NodeServer node = new NodeServer(function, requireNonNull(System.getenv(SECRET), SECRET));
    String port = System.getenv(CONTAINER_PORT);
    try (ServerSocket server =
        port == null
            ? new ServerSocket(0, 0, InetAddress.getLoopbackAddress())
            : new ServerSocket(Integer.parseInt(port))) {
      System.out.println(LISTENS + server.getLocalPort());
      while (true) {
        Socket socket = server.accept();
        DaemonThreads.start("connection", () -> node.serveConnection(socket));
      }
    }
  }

  /** Takes the connections of a link, some of which may be waiting already. */
  void open(String link, LinkReceiver receiver) {
    receiverOf(link).complete(receiver);
  }

  void forget(String link) {
    receivers.remove(link);
  }

  /** The kernel delivers this even if the process is killed right after, as nothing is unread. */
  void journal(JournalEntry entry) {
    try {
      journal.join().send(codec.encode(JournalEntry.class, entry));
    } catch (IOException e) {
      exit();
    }
  }

  private CompletableFuture<LinkReceiver> receiverOf(String link) {
    return receivers.computeIfAbsent(link, any -> new CompletableFuture<>());
  }

  private void serveConnection(Socket socket) {
    try (socket) {
      FramedSocket wire = new FramedSocket(socket);
      String purpose = wire.readPurpose(secret);
      switch (purpose) {
        case FramedSocket.COMMANDS -> readCommands(wire);
        case FramedSocket.JOURNAL -> openJournal(wire);
        default -> receiverOf(purpose).get(STALE_LINK_SECONDS, TimeUnit.SECONDS).serve(wire);
      }
    } catch (IOException | TimeoutException e) {
      // A connection without the secret is dropped, and a peer connects again by itself.
    } catch (InterruptedException | ExecutionException | RuntimeException e) {
      exitOnFailure(e);
    }
  }

  private void openJournal(FramedSocket wire) throws IOException {
    wire.send(System.nanoTime());
    wire.send(warmupEntries.size());
    for (byte[] entry : warmupEntries) {
      wire.send(entry);
    }
    journal.complete(wire);
    wire.read();
  }

  private void readCommands(FramedSocket wire) {
    cancelOrphanExit.run();
    try {
      while (true) {
        NodeCommand command = codec.decode(NodeCommand.class, wire.read());
        loop.soon(() -> execute(command));
      }
    } catch (IOException e) {
      exit();
    }
  }

  private void execute(NodeCommand command) {
    if (command instanceof NodeCommand.StartProcess begin) {
      host = new ProtocolHost(this, begin);
    }
    requireNonNull(host).execute(command);
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // The coordinator passes on what a node prints.
  private static void exitOnFailure(Throwable failure) {
    failure.printStackTrace();
    exit();
  }

  private static void exit() {
    Runtime.getRuntime().halt(1);
  }
}
