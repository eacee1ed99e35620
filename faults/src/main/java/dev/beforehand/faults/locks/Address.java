package dev.beforehand.faults.locks;

import dev.beforehand.faults.live.HostPort;

/** Where a server, or the proxy in front of it, listens. */
public record Address(String host, int port) {
  /**
   * Reads {@code host:port}.
   *
   * @throws dev.beforehand.histories.InputException if it has another form
   */
  public static Address parse(String text) {
    HostPort parsed = HostPort.parse(text);
    return new Address(parsed.host(), parsed.port());
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
