package dev.beforehand.reports;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A headless Chromium that notes whatever a page should never do. */
final class HeadlessChromium implements AutoCloseable {
  /** Console messages, errors, dialogs, and requests for anything but a page on disk. */
  final List<String> problems = new ArrayList<>();

  private final Playwright playwright;
  private final Browser browser;

  private HeadlessChromium(Path node, Path program) {
    Map<String, String> environment =
        Map.of("PLAYWRIGHT_NODEJS_PATH", node.toString(), "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1");
    playwright = Playwright.create(new Playwright.CreateOptions().setEnv(environment));
    try {
      browser =
          playwright
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(program)
                      // Chromium refuses to start its sandbox as root.
                      .setChromiumSandbox(!System.getProperty("user.name").equals("root"))
                      .setArgs(
                          List.of(
                              "--disable-gpu",
                              "--disable-quic",
                              "--disable-background-networking",
                              "--disable-component-update",
                              "--disable-sync")));
    } catch (RuntimeException e) {
      playwright.close();
      throw e;
    }
  }

  /** The browser that {@code beforehand.chromium} names or the PATH has, if node is there too. */
  static Optional<HeadlessChromium> start() {
    Optional<Path> program =
        Optional.ofNullable(System.getProperty("beforehand.chromium"))
            .map(Path::of)
            .or(() -> onPath("chromium"));
    return onPath("node").flatMap(node -> program.map(found -> new HeadlessChromium(node, found)));
  }

  private static Optional<Path> onPath(String name) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  Page tab(boolean scripts) {
    Page page =
        browser.newPage(
            new Browser.NewPageOptions().setJavaScriptEnabled(scripts).setViewportSize(1400, 900));
    page.setDefaultTimeout(15_000);
    page.onConsoleMessage(message -> problems.add("console: " + message.text()));
    page.onPageError(error -> problems.add("error: " + error));
    page.onDialog(
        dialog -> {
          problems.add("dialog: " + dialog.message());
          dialog.dismiss();
        });
    page.onRequest(
        request -> {
          if (!(request.isNavigationRequest() && request.url().startsWith("file:"))) {
            problems.add("request: " + request.url());
          }
        });
    return page;
  }

  @Override
  public void close() {
    playwright.close();
  }
}
