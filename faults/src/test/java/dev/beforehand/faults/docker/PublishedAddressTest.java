package dev.beforehand.faults.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses are literals, so nothing is looked up or reached. */
class PublishedAddressTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, false, 127.0.0.1",
    "0.0.0.0, false, 127.0.0.1",
    "192.168.65.254, true, 127.0.0.1",
    "172.17.0.1, false, 172.17.0.1",
    "100.64.0.7, false, 100.64.0.7",
    "fd00::1, false, fd00:0:0:0:0:0:0:1"
  })
  void portsAreOnAnAddressThatTheEngineOwns(String reached, boolean forwarded, String bound)
      throws UnknownHostException {
    assertThat(PublishedAddress.of(InetAddress.getByName(reached), () -> forwarded))
        .isEqualTo(bound);
  }

  @ParameterizedTest
  @ValueSource(strings = {"203.0.113.5", "2001:db8::1"})
  void aPublicAddressIsRefused(String reached) {
    assertThatThrownBy(() -> PublishedAddress.of(InetAddress.getByName(reached), () -> false))
        .hasMessageContaining("public address");
  }
}
