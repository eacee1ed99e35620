package dev.beforehand.faults.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.live.HostPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RelayTest {
  private static final int SILENCE_MILLIS = 100;

  @Test
  void aHoldKeepsBackBytesClosesAndNewConnectionsUntilItEnds() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Relay relay = new Relay(List.of(new HostPort("127.0.0.1", server.getLocalPort())));
        Socket client = connect(relay);
        Socket served = server.accept()) {
      Runnable heal = relay.holdAll();
      client.getOutputStream().write(7);
      client.shutdownOutput();
      connect(relay).close();

      served.setSoTimeout(SILENCE_MILLIS);
      server.setSoTimeout(SILENCE_MILLIS);
      assertThatThrownBy(served.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
      assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);

      heal.run();
      served.setSoTimeout(0);
      server.setSoTimeout(0);
      assertThat(served.getInputStream().readAllBytes()).containsExactly(7);
      try (Socket late = server.accept()) {
        assertThat(late.getInputStream().readAllBytes()).isEmpty();
      }
    }
  }

  private static Socket connect(Relay relay) throws IOException {
    return new Socket(relay.addresses().get(0).host(), relay.addresses().get(0).port());
  }
}
