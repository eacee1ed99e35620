package dev.beforehand.faults.live;

import dev.beforehand.histories.InputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a node, a server or a proxy listens. The host is kept as it was given, and not resolved.
 */
public record HostPort(String host, int port) {
  private static final Pattern FORM = Pattern.compile("(\\[[^]]+]|[^\\s:/]+):(\\d{1,5})");

  /**
   * Reads {@code host:port}.
   *
   * @throws InputException if it has another form
   */
  public static HostPort parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    int port = form.matches() ? Integer.parseInt(form.group(2)) : 0;
    if (port < 1 || port > 65535) {
      throw new InputException(
          "a server's address is host:port, such as localhost:6379, not '" + text + "'");
    }
    return new HostPort(form.group(1), port);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
