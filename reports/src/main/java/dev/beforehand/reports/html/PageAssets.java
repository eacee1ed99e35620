package dev.beforehand.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The style sheets and the script that are inlined in every page, and the content security policy
 * that allows only them.
 */
public final class PageAssets {
  public static final String DIAGRAM_STYLE = read("diagram.css");
  static final String STYLE = DIAGRAM_STYLE + read("page.css") + read("figure.css");
  public static final String SCRIPT =
      join(
          "elements.js",
          "execution.js",
          "browser-diagram.js",
          "browser.js",
          "figure.js",
          "page.js");

  /** Lets a page run our script and nothing else, and load nothing at all. */
  static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-"
          + digest(SCRIPT)
          + "'";

  private PageAssets() {}

  /** Makes one module of several, each after those that it imports: a page can load no file. */
  private static String join(String... modules) {
    return Stream.of(modules)
        .flatMap(name -> read(name).lines())
        .filter(line -> !line.startsWith("import "))
        .collect(Collectors.joining("\n"));
  }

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
