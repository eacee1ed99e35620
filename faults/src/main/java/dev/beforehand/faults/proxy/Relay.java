package dev.beforehand.faults.proxy;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Passes one client's bytes to its servers and back, on loopback, with a thread for each direction
 * of each connection. It knows no protocol. Safe for several threads.
 */
public final class Relay implements AutoCloseable {
  /** Which way bytes go. */
  public enum Flow {
    REQUESTS,
    REPLIES
  }

  /** Looks at each burst of bytes, on the thread of its connection and flow. */
  public interface Tap {
    /** Sees a burst as it arrives, before any hold, and tells whether it may go on. */
    boolean arrived(Connection connection, Flow flow, byte[] bytes);

    /** Sees a burst that is about to be delivered. */
    default void delivering(Connection connection, Flow flow, byte[] bytes) {}

    /** Sees that a sender has closed, before its receiver does. */
    default void closing(Flow flow) throws InterruptedException {}
  }

  private interface SocketAction {
    void run() throws IOException;
  }

  private record Held(Predicate<Connection> connections, Flow flow) {}

  private static final String LOOPBACK = "127.0.0.1";
  private static final int CONNECT_MILLIS = 10_000;

  /** A caller that is refused at once may try again thousands of times a second. */
  private static final long REFUSAL_MILLIS = 50;

  private static final int BUFFER_BYTES = 16_384;
  private static final int BACKLOG = 200;

  private final List<HostPort> addresses = new ArrayList<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("relay"));
  private final List<ServerSocket> listeners = new ArrayList<>();
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicLong requests = new AtomicLong();
  private final List<Tap> taps = new CopyOnWriteArrayList<>();
  private final List<Predicate<Connection>> refused = new CopyOnWriteArrayList<>();
  // Guarded by this.
  private final List<Held> held = new ArrayList<>();

  /** Listens on a free port for each server. */
  public Relay(List<HostPort> servers) {
    this(servers, servers);
  }

  /**
   * Likewise, for a client that knows the servers by other addresses. A name for this machine, such
   * as {@code localhost}, is kept, so that a server's certificate still fits.
   */
  public Relay(List<HostPort> servers, List<HostPort> knownAs) {
    try {
      for (int server = 0; server < servers.size(); server++) {
        String known = knownAs.get(server).host();
        String host = isNameOfLoopback(known) ? known : LOOPBACK;
        InetAddress[] interfaces = InetAddress.getAllByName(host);
        int port = listen(interfaces[0], 0, server, servers.get(server));
        addresses.add(new HostPort(host, port));
        for (int other = 1; other < interfaces.length; other++) {
          try {
            listen(interfaces[other], port, server, servers.get(server));
          } catch (IOException e) {
            // A machine may name an IPv6 address that it does not have. Drivers try the next.
          }
        }
      }
    } catch (IOException e) {
      close();
      throw new UncheckedIOException("cannot open a relay on loopback", e);
    }
  }

  private static boolean isNameOfLoopback(String host) throws IOException {
    return Character.isLetter(host.charAt(0))
        && Stream.of(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
  }

  private int listen(InetAddress address, int port, int server, HostPort target)
      throws IOException {
    ServerSocket listener = new ServerSocket(port, BACKLOG, address);
    listeners.add(listener);
    threads.execute(() -> accept(listener, server, target));
    return listener.getLocalPort();
  }

  /** Where the client connects to, for each server. */
  public List<HostPort> addresses() {
    return List.copyOf(addresses);
  }

  /** How many bursts the client has sent. */
  public long requests() {
    return requests.get();
  }

  /** Adds a tap, which sees what the earlier ones let pass. */
  public void tap(Tap observer) {
    taps.add(observer);
  }

  /**
   * Holds back all that flows one way between the client and a server: bytes, closes and, with
   * requests, new connections. Holds may overlap.
   *
   * @return what ends this hold, so that all is delivered in order
   */
  public Runnable hold(int server, Flow flow) {
    return hold(connection -> connection.server == server, flow);
  }

  /** Likewise for some connections. The test is made for each burst, after the taps. */
  public synchronized Runnable hold(Predicate<Connection> which, Flow flow) {
    Held hold = new Held(which, flow);
    held.add(hold);
    return () -> letGo(hold);
  }

  /** Holds back everything, and returns what ends that. */
  public synchronized Runnable holdAll() {
    List<Runnable> ends = Stream.of(Flow.values()).map(flow -> hold(any -> true, flow)).toList();
    return () -> ends.forEach(Runnable::run);
  }

  private synchronized void letGo(Held hold) {
    held.remove(hold);
    notifyAll();
  }

  /** Ends the wait of a connection. Its sockets must be closed first, or held bytes get through. */
  private synchronized void forget(Connection connection) {
    if (connections.remove(connection)) {
      notifyAll();
    }
  }

  private synchronized void awaitPassage(Connection connection, Flow flow)
      throws InterruptedException {
    while (connections.contains(connection)
        && held.stream().anyMatch(hold -> hold.flow == flow && hold.connections.test(connection))) {
      wait();
    }
  }

  /**
   * Closes some connections with the bytes on their way, and each later one.
   *
   * @return what lets new ones through again
   */
  public Runnable refuse(Predicate<Connection> which) {
    refused.add(which);
    connections.stream().filter(which).forEach(Connection::close);
    return () -> refused.remove(which);
  }

  /**
   * Closes all connections with the bytes on their way, and each later one. The ports stay taken,
   * or a driver that goes on trying could reach whoever gets them next.
   */
  public void disconnectForGood() {
    refuse(any -> true);
  }

  /** Frees the ports, and waits for the threads to end. */
  @Override
  public void close() {
    listeners.forEach(listener -> unlessClosed(listener::close));
    disconnectForGood();
    threads.shutdownNow();
    try {
      threads.awaitTermination(CONNECT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void accept(ServerSocket listener, int server, HostPort target) {
    try {
      while (true) {
        Connection connection = new Connection(listener.accept(), server);
        connections.add(connection);
        connection.start(() -> connection.open(target));
      }
    } catch (IOException e) {
      // The relay was closed.
    }
  }

  /** One connection of the client, and its continuation to the server. */
  public final class Connection {
    private final Socket toClient;
    private final Socket toServer = new Socket(Proxy.NO_PROXY);
    private final int server;
    private final AtomicInteger openFlows = new AtomicInteger(Flow.values().length);

    private Connection(Socket toClient, int server) {
      this.toClient = toClient;
      this.server = server;
    }

    public int server() {
      return server;
    }

    /** Closes both ends in order, with a FIN. */
    public void close() {
      // Closing alone would send an RST if there are bytes that have not been read.
      for (Socket socket : List.of(toClient, toServer)) {
        unlessClosed(socket::shutdownOutput);
        unlessClosed(socket::close);
      }
      forget(this);
    }

    /** Aborts both ends, with an RST. */
    public void reset() {
      for (Socket socket : List.of(toClient, toServer)) {
        unlessClosed(() -> socket.setSoLinger(true, 0));
        unlessClosed(socket::close);
      }
      forget(this);
    }

    private boolean closeIfRefused() throws InterruptedException {
      boolean isRefused = refused.stream().anyMatch(which -> which.test(this));
      if (isRefused) {
        Thread.sleep(REFUSAL_MILLIS);
        close();
      }
      return isRefused;
    }

    private void start(Runnable task) {
      try {
        threads.execute(task);
      } catch (RejectedExecutionException e) {
        close();
      }
    }

    private void open(HostPort target) {
      try {
        if (closeIfRefused()) {
          return;
        }
        awaitPassage(this, Flow.REQUESTS);
        toClient.setTcpNoDelay(true);
        toServer.setTcpNoDelay(true);
        toServer.connect(new InetSocketAddress(target.host(), target.port()), CONNECT_MILLIS);
      } catch (IOException | InterruptedException e) {
        reset();
        return;
      }
      start(() -> pump(toServer, toClient, Flow.REPLIES));
      pump(toClient, toServer, Flow.REQUESTS);
    }

    private void pump(Socket from, Socket to, Flow flow) {
      try {
        boolean orderly = copy(from, to, flow);
        for (Tap tap : taps) {
          tap.closing(flow);
        }
        awaitPassage(this, flow);
        if (orderly) {
          unlessClosed(to::shutdownOutput);
        } else {
          reset();
        }
        if (openFlows.decrementAndGet() == 0) {
          close();
        }
      } catch (InterruptedException e) {
        close();
      }
    }

    /** Copies until the sender has closed, and tells whether it did so in order. */
    private boolean copy(Socket from, Socket to, Flow flow) throws InterruptedException {
      byte[] buffer = new byte[BUFFER_BYTES];
      try {
        InputStream in = from.getInputStream();
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
          requests.addAndGet(flow == Flow.REQUESTS ? 1 : 0);
          deliver(Arrays.copyOf(buffer, length), to, flow);
        }
        return true;
      } catch (IOException e) {
        return false;
      }
    }

    private void deliver(byte[] bytes, Socket to, Flow flow) throws InterruptedException {
      if (!taps.stream().allMatch(tap -> tap.arrived(this, flow, bytes)) || closeIfRefused()) {
        return;
      }
      awaitPassage(this, flow);
      if (!to.isClosed()) {
        taps.forEach(tap -> tap.delivering(this, flow, bytes));
      }
      // If the receiver has gone, the other flow will find that out, after what it still has to
      // pass on.
      unlessClosed(() -> to.getOutputStream().write(bytes));
    }
  }

  private static void unlessClosed(SocketAction action) {
    try {
      action.run();
    } catch (IOException e) {
      // The socket is closed already, or its peer has gone.
    }
  }
}
