package dev.beforehand.faults.locks.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockShape;
import dev.beforehand.faults.services.runner.RecordedRun;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** However a run ends, the double grant that it has seen must reach the caller. */
@Timeout(60)
class LockRunnerTest {
  private final List<RecordedRun> runs = new ArrayList<>();
  private ServerSocket server;
  private Toxiproxy toxiproxy;

  @BeforeEach
  void start() throws IOException {
    boolean installed = Toxiproxy.onPath().isPresent();
    if (!installed) {
      System.err.println("SKIPPED: a test of real locks, as toxiproxy-server is not on the PATH");
    }
    assumeTrue(installed);
    server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    toxiproxy = Toxiproxy.open(null, null);
    DaemonThreads.start("echo", this::echo);
  }

  @AfterEach
  void stop() throws IOException {
    if (toxiproxy != null) {
      toxiproxy.close();
      server.close();
    }
  }

  @Test
  void aScriptThatThrowsLeavesItsHistory() {
    AssertionError failure = new AssertionError("the user's own check");
    Script.Steps fail =
        script -> {
          throw failure;
        };
    assertThatThrownBy(() -> grantTwiceAndThen(fail)).isSameAs(failure);
    assertIncompleteWithBothGrants("the user's own check");
  }

  @Test
  void anInterruptedRunLeavesItsHistory() {
    Script.Steps interrupt =
        script -> {
          Thread.currentThread().interrupt();
          script.sleep(Duration.ofMinutes(1));
        };
    assertThatThrownBy(() -> grantTwiceAndThen(interrupt))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertIncompleteWithBothGrants("InterruptedException");
  }

  @Test
  void aRunThatLosesToxiproxyLeavesItsHistory() {
    grantTwiceAndThen(
        script -> {
          toxiproxy.close();
          script.lose(0, Script.ALL);
        });
    assertIncompleteWithBothGrants("could not be applied");
  }

  private void grantTwiceAndThen(Script.Steps rest) {
    List<Address> servers = List.of(new Address("127.0.0.1", server.getLocalPort()));
    Duration lease = Duration.ofMillis(100);
    Duration patience = Duration.ofSeconds(30);
    LockRunSettings settings =
        new LockRunSettings(
            GrantsToAll::new,
            new ServiceSettings(servers, Optional.empty(), null, 2, lease, patience),
            LockShape.MUTEX,
            lease,
            1,
            false);
    Script.Steps steps =
        script -> {
          script.acquire(0);
          script.acquire(1);
          rest.play(script);
        };
    new LockPlanRunner(settings, Set.of(), steps).run(toxiproxy, 1, Header.NONE, runs::add);
  }

  private void assertIncompleteWithBothGrants(String reason) {
    assertThat(runs).hasSize(1);
    assertThat(runs.get(0).doubt().violationsCount()).isTrue();
    assertThat(runs.get(0).doubt().reason()).contains(reason);
    History history = runs.get(0).history();
    assertThat(IntStream.range(0, history.size()).mapToObj(history::event))
        .filteredOn(event -> event.type() == EventType.OK && Event.ACQUIRE.equals(event.f()))
        .extracting(Event::process)
        .containsExactly("P0", "P1");
  }

  /** Answers each connection with one byte, until the server is closed. */
  private void echo() {
    while (!server.isClosed()) {
      try (Socket socket = server.accept()) {
        socket.getOutputStream().write(socket.getInputStream().read());
      } catch (IOException e) {
        // The client has hung up, or the test is over.
      }
    }
  }

  private record GrantsToAll(ClientSetup setup) implements LockClient {
    @Override
    public Optional<Grant> tryAcquire(Duration wait) throws IOException {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), setup.server().port())) {
        socket.getOutputStream().write(1);
        boolean answered = socket.getInputStream().read() == 1;
        return answered ? Optional.of(Grant.untilReleased()) : Optional.empty();
      }
    }

    @Override
    public void release() {}

    @Override
    public void close() {}
  }
}
