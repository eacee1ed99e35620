package dev.beforehand.faults.net.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.faults.net.wire.FramedSocket;
import dev.beforehand.faults.toxiproxy.TcpProxy;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.util.DaemonThreads;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ReliableLinkTest {
  private static final String SECRET = "the secret";

  private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> failures = new LinkedBlockingQueue<>();
  private final LinkReceiver receiver =
      new LinkReceiver(frame -> arrived.add(new String(frame, UTF_8)));
  private final AtomicInteger connections = new AtomicInteger();
  private ServerSocket server;
  private HostPort address;

  @BeforeEach
  void listen() throws IOException {
    server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    address = new HostPort("127.0.0.1", server.getLocalPort());
    DaemonThreads.start("test-accept", this::accept);
  }

  @AfterEach
  void close() throws IOException {
    server.close();
  }

  @Test
  void everyFrameArrivesOnceAndInOrderAcrossResets() throws InterruptedException {
    boolean installed = Toxiproxy.onPath().isPresent();
    if (!installed) {
      System.err.println("SKIPPED: a test of links, as toxiproxy-server is not on the PATH");
    }
    assumeTrue(installed);
    SplittableRandom random = new SplittableRandom(1);
    try (Toxiproxy toxiproxy = Toxiproxy.open(null, null);
        TcpProxy proxy = toxiproxy.createProxy(address);
        LinkSender sender = new LinkSender(proxy.address(), SECRET, "1>2")) {
      proxy.delay(ToxicDirection.UPSTREAM, 3_000_000, 3_000_000);
      int sent = 0;
      int received = 0;
      for (int reset = 0; reset < 10; reset++) {
        for (int frames = 1 + random.nextInt(100); frames > 0; frames--) {
          sender.send(Integer.toString(sent++).getBytes(UTF_8));
        }
        while (received < sent) {
          assertThat(arrived.take()).isEqualTo(Integer.toString(received++));
        }
        // This one is surely on its way when the connection goes, and nothing follows it.
        Runnable hold = proxy.hold(ToxicDirection.UPSTREAM);
        sender.send(Integer.toString(sent++).getBytes(UTF_8));
        proxy.disconnect();
        hold.run();
        assertThat(arrived.take()).isEqualTo(Integer.toString(received++));
      }
    }
    assertThat(arrived).isEmpty();
    assertThat(connections.get()).isGreaterThan(10);
  }

  @Test
  void aConnectionWithAnotherSecretIsRefused() throws InterruptedException {
    try (LinkSender stranger = new LinkSender(address, "not secret", "1>2")) {
      stranger.send("forged".getBytes(UTF_8));
      assertThat(failures.take()).contains("does not belong");
    }
    try (LinkSender member = new LinkSender(address, SECRET, "1>2")) {
      member.send("real".getBytes(UTF_8));
      assertThat(arrived.take()).isEqualTo("real");
    }
  }

  @Test
  void anotherProtocolIsRefusedAtItsFirstBytes() throws IOException, InterruptedException {
    try (Socket browser = new Socket(InetAddress.getLoopbackAddress(), address.port())) {
      browser.getOutputStream().write("GET ".getBytes(UTF_8));
      assertThat(failures.take()).startsWith("a frame of");
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        connections.incrementAndGet();
        DaemonThreads.start("test-serve", () -> serve(socket));
      }
    } catch (IOException e) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (FramedSocket wire = new FramedSocket(socket)) {
      wire.readPurpose(SECRET);
      receiver.serve(wire);
    } catch (IOException e) {
      failures.add(e.getMessage() == null ? "closed" : e.getMessage());
    }
  }
}
