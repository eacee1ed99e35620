package dev.beforehand.harness.locks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** A store with expiring keys and a password, on which locks are built as they are on Redis. */
public final class KeyValueServer implements AutoCloseable {
  /** It looks like a command, which makes it the hardest kind to keep out of a report. */
  public static final String PASSWORD = "SWORDFISH";

  public static final String YES = "yes";
  public static final String NO = "no";

  private record Entry(String value, long expiry) {}

  private final ServerSocket listener = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());
  private final Map<String, Entry> entries = new HashMap<>();

  /** Sees each request that has been applied, before its answer, and may fail it. */
  public volatile Predicate<String[]> afterRequest = words -> true;

  public KeyValueServer() throws IOException {
    DaemonThreads.start("store", this::accept);
  }

  public String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        DaemonThreads.start("store", () -> serve(socket));
      }
    } catch (IOException e) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      BufferedReader lines = lines(socket);
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] words = line.split(" ", -1);
        if (line.equals(PASSWORD)) {
          send(socket, YES);
          continue;
        }
        String answer = answer(words[0], words[1], words[2], Long.parseLong(words[3]));
        if (!afterRequest.test(words)) {
          return;
        }
        send(socket, answer);
      }
    } catch (IOException e) {
      // The client has gone.
    }
  }

  private synchronized String answer(String command, String key, String value, long millis) {
    long now = System.nanoTime();
    entries.computeIfPresent(key, (any, entry) -> entry.expiry() - now > 0 ? entry : null);
    String old = entries.containsKey(key) ? entries.get(key).value() : null;
    if (command.equals("GET")) {
      return Objects.requireNonNullElse(old, NO);
    }
    if (command.equals("SET") || command.equals("INCR")) {
      String next =
          command.equals("SET") ? value : "" + (old == null ? 1 : Long.parseLong(old) + 1);
      entries.put(key, new Entry(next, now + MILLISECONDS.toNanos(millis)));
      return next;
    }
    boolean applies =
        switch (command) {
          case "SETNX" -> old == null;
          case "DELOWN", "EXPIREOWN" -> value.equals(old);
          default -> old != null;
        };
    if (applies) {
      Entry next = new Entry(old == null ? value : old, now + MILLISECONDS.toNanos(millis));
      entries.compute(key, (any, entry) -> command.startsWith("DEL") ? null : next);
    }
    return applies ? YES : NO;
  }

  /** A driver. It logs in on each connection, and connects again for the call after an error. */
  public static final class Driver implements AutoCloseable {
    private final Address server;
    private volatile Socket socket;
    private BufferedReader answers;

    public Driver(Address server) {
      this.server = server;
    }

    public synchronized String call(String command, String key, String value, long millis)
        throws IOException {
      try {
        if (answers == null) {
          socket = new Socket(server.host(), server.port());
          answers = lines(socket);
          exchange(PASSWORD);
        }
        return exchange(String.join(" ", command, key, value, "" + millis, PASSWORD));
      } catch (IOException e) {
        answers = null;
        close();
        throw new IOException("lost store://test:" + PASSWORD + "@" + server);
      }
    }

    private String exchange(String request) throws IOException {
      send(socket, request);
      String answer = answers.readLine();
      if (answer == null) {
        throw new IOException("closed");
      }
      return answer;
    }

    @Override
    public void close() throws IOException {
      if (socket != null) {
        socket.close();
      }
    }
  }

  private static BufferedReader lines(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }

  private static void send(Socket socket, String line) throws IOException {
    socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
  }
}
