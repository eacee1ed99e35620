package dev.beforehand.faults.toxiproxy;

import static eu.rekawek.toxiproxy.model.ToxicDirection.UPSTREAM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.faults.live.HostPort;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ToxiproxyTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private ServerSocket target;
  private TcpProxy proxy;
  private Socket near;
  private Socket far;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aHoldLosesAndLeaksNothingWhileOtherFaultsComeAndGo() throws IOException {
    start();
    Runnable hold = proxy.hold(UPSTREAM);
    near.getOutputStream().write(1);
    assertNothingArrives();
    proxy.bandwidth(UPSTREAM, 5000).run();
    proxy.delay(UPSTREAM, 2_000_000, 1_000_000);
    proxy.hold(UPSTREAM).run();
    near.getOutputStream().write(2);
    assertNothingArrives();
    hold.run();
    assertThat(far.getInputStream().readNBytes(2)).containsExactly(1, 2);
  }

  @Test
  void aProxyHoldsAgainAfterHealingAlsoIfItsReceiverHadHungUp() throws IOException {
    start();
    Runnable first = proxy.hold(UPSTREAM);
    near.getOutputStream().write(1);
    far.close();
    first.run();
    connect();
    Runnable second = proxy.hold(UPSTREAM);
    near.getOutputStream().write(2);
    assertNothingArrives();
    second.run();
    assertThat(far.getInputStream().read()).isEqualTo(2);
  }

  @Test
  void recreatingKeepsThePortAndTheFaults() throws IOException {
    start();
    int port = proxy.address().port();
    Runnable hold = proxy.hold(UPSTREAM);
    near.getOutputStream().write(1);
    proxy.disconnect();
    assertThat(far.getInputStream().read()).isEqualTo(-1);
    assertThat(proxy.address().port()).isEqualTo(port);
    connect();
    near.getOutputStream().write(2);
    assertNothingArrives();
    hold.run();
    assertThat(far.getInputStream().read()).isEqualTo(2);
  }

  @Test
  void aBlackholeLosesBytesAndEndsWithTheConnection() throws IOException {
    start();
    Runnable blackhole = proxy.blackhole(UPSTREAM);
    near.getOutputStream().write(1);
    assertNothingArrives();
    blackhole.run();
    assertThat(far.getInputStream().read()).isEqualTo(-1);
  }

  @Test
  void aServerThatNeverAnswersMeetsTheDeadline() throws IOException {
    ServerSocket silent = keep(new ServerSocket(0, 1, LOOPBACK));
    Toxiproxy toxiproxy =
        keep(
            new Toxiproxy(
                "127.0.0.1", silent.getLocalPort(), "127.0.0.1", null, Duration.ofMillis(100)));
    assertThatThrownBy(() -> toxiproxy.createProxy(new HostPort("127.0.0.1", 0)))
        .isInstanceOf(ToxiproxyException.class)
        .hasMessageContaining("did not create a proxy within");
  }

  @Test
  void badSettingsAreNamed(@TempDir Path folder) {
    assertThatThrownBy(() -> Toxiproxy.start(folder.resolve("absent")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("absent is not a program");
    assertThatThrownBy(() -> Toxiproxy.open("no port", null))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("host:port");
  }

  private void start() throws IOException {
    boolean installed = Toxiproxy.onPath().isPresent();
    if (!installed) {
      System.err.println("SKIPPED: a test of proxies, as toxiproxy-server is not on the PATH");
    }
    assumeTrue(installed);
    target = keep(new ServerSocket(0, 5, LOOPBACK));
    proxy =
        keep(Toxiproxy.start(null)).createProxy(new HostPort("127.0.0.1", target.getLocalPort()));
    connect();
  }

  private void connect() throws IOException {
    near = keep(new Socket(LOOPBACK, proxy.address().port()));
    far = keep(target.accept());
  }

  private void assertNothingArrives() throws IOException {
    far.setSoTimeout(150);
    assertThatThrownBy(() -> far.getInputStream().read())
        .isInstanceOf(SocketTimeoutException.class);
    far.setSoTimeout(20_000);
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.push(resource);
    return resource;
  }
}
