package dev.beforehand.faults.docker;

import dev.beforehand.histories.InputException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.function.BooleanSupplier;

/**
 * Chooses the address that the engine publishes ports on. Testcontainers tells where clients
 * connect, which need not be an address of the engine. Toxiproxy's API has no password, so it is
 * never all interfaces, and never a public one.
 */
final class PublishedAddress {
  static final String LOOPBACK = "127.0.0.1";

  private PublishedAddress() {}

  /**
   * The address to bind for clients that connect to {@code reached}.
   *
   * @param forwarded whether a desktop engine forwards that address to the loopback of its host
   * @throws InputException if only a public address would do
   */
  static String of(InetAddress reached, BooleanSupplier forwarded) {
    if (reached.isLoopbackAddress()) {
      return reached.getHostAddress();
    }
    if (reached.isAnyLocalAddress() || forwarded.getAsBoolean()) {
      return LOOPBACK;
    }
    if (!isPrivate(reached)) {
      throw new InputException(
          "the Docker engine is at the public address "
              + reached.getHostAddress()
              + ", where anyone could use the test's ports; take an engine on this machine or a private network, or the runtime tcp");
    }
    return reached.getHostAddress();
  }

  private static boolean isPrivate(InetAddress address) {
    byte[] bytes = address.getAddress();
    // Java does not count fc00::/7 and 100.64.0.0/10 as local.
    boolean unrouted =
        address instanceof Inet6Address
            ? (bytes[0] & 0xFE) == 0xFC
            : bytes[0] == 100 && (bytes[1] & 0xC0) == 64;
    return unrouted || address.isSiteLocalAddress() || address.isLinkLocalAddress();
  }
}
