package dev.beforehand.faults.net;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Durations;
import dev.beforehand.impl.StepFunction;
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
 * One real process. It plays whatever part the harness gives it, run after run, and exits when the
 * harness is gone. Only connections that know the harness's secret are served.
 */
public final class Node {
  /** The environment variable that holds the secret. */
  public static final String SECRET = "BEFOREHAND_SECRET";

  /** The environment variable that holds the port to listen on in a container. */
  public static final String CONTAINER_PORT = "BEFOREHAND_CONTAINER_PORT";

  private static final long ORPHAN_NANOS = 120 * Durations.SECOND;
  private static final long STALE_LINK_SECONDS = 30;

  private final StepFunction function;
  private final String secret;
  private final Codec codec = new Codec(Node.class.getClassLoader());
  private final Loop loop = new Loop("node", Node::die);
  private final Map<String, CompletableFuture<Inbox>> inboxes = new ConcurrentHashMap<>();
  private final CompletableFuture<Wire> journal = new CompletableFuture<>();
  private final List<byte[]> rehearsal;
  private final Runnable adopted = loop.at(System.nanoTime() + ORPHAN_NANOS, Node::exit);
  private @Nullable Player player;

  private Node(StepFunction function, String secret) {
    this.function = function;
    this.secret = secret;
    this.rehearsal = Rehearsal.of(function, codec);
  }

  /** Serves the harness that started this JVM, and never returns. */
  public static void serve(StepFunction function) throws IOException {
    Node node = new Node(function, requireNonNull(System.getenv(SECRET), SECRET));
    String port = System.getenv(CONTAINER_PORT);
    try (ServerSocket server =
        port == null
            ? new ServerSocket(0, 0, InetAddress.getLoopbackAddress())
            : new ServerSocket(Integer.parseInt(port))) {
      System.out.println(NodeOutput.LISTENS + server.getLocalPort());
      while (true) {
        Socket socket = server.accept();
        Loop.spawn("connection", () -> node.greet(socket));
      }
    }
  }

  StepFunction function() {
    return function;
  }

  Codec codec() {
    return codec;
  }

  Loop loop() {
    return loop;
  }

  Outbox outbox(Address via, String link) {
    return new Outbox(via, secret, link);
  }

  /** Takes the connections of a link, some of which may be waiting already. */
  void open(String link, Inbox inbox) {
    inboxOf(link).complete(inbox);
  }

  void forget(String link) {
    inboxes.remove(link);
  }

  /** The kernel delivers this even if the process is killed right after, as nothing is unread. */
  void journal(Entry entry) {
    try {
      journal.join().send(codec.encode(Entry.class, entry));
    } catch (IOException e) {
      exit();
    }
  }

  private CompletableFuture<Inbox> inboxOf(String link) {
    return inboxes.computeIfAbsent(link, any -> new CompletableFuture<>());
  }

  private void greet(Socket socket) {
    try (socket) {
      Wire wire = new Wire(socket);
      String purpose = wire.hello(secret);
      switch (purpose) {
        case Wire.ORDERS -> takeOrders(wire);
        case Wire.JOURNAL -> openJournal(wire);
        default -> inboxOf(purpose).get(STALE_LINK_SECONDS, TimeUnit.SECONDS).serve(wire);
      }
    } catch (IOException | TimeoutException e) {
      // A stranger is refused, and a peer connects again.
    } catch (InterruptedException | ExecutionException | RuntimeException e) {
      die(e);
    }
  }

  private void openJournal(Wire wire) throws IOException {
    wire.send(System.nanoTime());
    wire.send(rehearsal.size());
    for (byte[] entry : rehearsal) {
      wire.send(entry);
    }
    journal.complete(wire);
    wire.read();
  }

  private void takeOrders(Wire wire) {
    adopted.run();
    try {
      while (true) {
        Order order = codec.decode(Order.class, wire.read());
        loop.soon(() -> obey(order));
      }
    } catch (IOException e) {
      exit();
    }
  }

  private void obey(Order order) {
    if (order instanceof Order.Begin begin) {
      player = new Player(this, begin);
    }
    requireNonNull(player).obey(order);
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // The harness passes on what a node prints.
  private static void die(Throwable failure) {
    failure.printStackTrace();
    exit();
  }

  private static void exit() {
    Runtime.getRuntime().halt(1);
  }
}
