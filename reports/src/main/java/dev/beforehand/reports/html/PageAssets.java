package dev.beforehand.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/**
 * The style sheets and the script that are inlined in every page, and the content security policy
 * that allows only them.
 */
public final class PageAssets {
  public static final String DIAGRAM_STYLE = read("diagram.css");
  static final String STYLE = DIAGRAM_STYLE + read("page.css");
  public static final String SCRIPT = read("steps.js");

  /** Lets a page run our script and nothing else, and load nothing at all. */
  static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-"
          + digest(SCRIPT)
          + "'";

  private PageAssets() {}

  private static String read(String name) {
    try (InputStream in = requireNonNull(PageAssets.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String digest(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
