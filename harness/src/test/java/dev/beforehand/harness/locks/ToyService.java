package dev.beforehand.harness.locks;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A lock server with leases and tokens, which can be given a flaw, and its client. */
final class ToyService implements AutoCloseable {
  enum Flaw {
    NONE,
    GRANTS_TO_ALL,
    TOKENS_FALL,
    NEVER_EXPIRES
  }

  private record Lease(String owner, long until) {}

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Map<String, Lease> leases = new HashMap<>();
  private long token = 1_000_000;
  volatile Flaw flaw = Flaw.NONE;

  ToyService() throws IOException {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket socket = listener.accept();
            inBackground(() -> serve(socket));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serve(Socket socket) throws IOException {
    try (socket) {
      BufferedReader lines = lines(socket);
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] words = line.split(" ", -1);
        send(socket, "" + answer(words[0], words[1], words[2], Long.parseLong(words[3])));
      }
    }
  }

  /** A positive number says yes. */
  private synchronized long answer(String verb, String lock, String client, long nanos) {
    long now = System.nanoTime();
    Lease lease = leases.get(lock);
    boolean taken = lease != null && (now - lease.until() < 0 || flaw == Flaw.NEVER_EXPIRES);
    if (verb.equals("acquire") && (!taken || flaw == Flaw.GRANTS_TO_ALL)) {
      leases.put(lock, new Lease(client, now + nanos));
      token += flaw == Flaw.TOKENS_FALL ? -1 : 1;
      return token;
    }
    if (verb.equals("acquire") || !taken || !lease.owner().equals(client)) {
      return 0;
    }
    leases.put(lock, verb.equals("renew") ? new Lease(client, now + nanos) : null);
    return 1;
  }

  static class Client implements LockClient.Renewing {
    private final ClientSetup setup;
    private final Socket socket;
    private final BufferedReader answers;
    private final String name = UUID.randomUUID().toString();

    Client(ClientSetup setup) throws IOException {
      this.setup = setup;
      socket = new Socket(setup.server().host(), setup.server().port());
      answers = lines(socket);
    }

    @Override
    public Optional<Grant> tryAcquire(Duration wait) throws IOException {
      long token = ask("acquire");
      return Optional.of(Grant.leased(setup.lease()).withToken(token)).filter(any -> token > 0);
    }

    @Override
    public Optional<Duration> renew() throws IOException {
      return ask("renew") > 0 ? Optional.of(setup.lease()) : Optional.empty();
    }

    @Override
    public void release() throws IOException {
      ask("release");
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }

    private synchronized long ask(String verb) throws IOException {
      send(socket, String.join(" ", verb, setup.lock(), name, "" + setup.lease().toNanos()));
      return Long.parseLong(answers.readLine());
    }
  }

  static LockClient withoutRenewals(LockClient client) {
    return new LockClient() {
      @Override
      public Optional<Grant> tryAcquire(Duration wait) throws Exception {
        return client.tryAcquire(wait);
      }

      @Override
      public void release() throws Exception {
        client.release();
      }

      @Override
      public void close() throws Exception {
        client.close();
      }
    };
  }

  private static BufferedReader lines(Socket socket) throws IOException {
    return new BufferedReader(
        new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
  }

  private static void send(Socket socket, String line) throws IOException {
    socket.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException e) {
                // The socket was closed, which ends its task.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
