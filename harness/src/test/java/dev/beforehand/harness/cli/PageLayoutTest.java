package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Opens each kind of page in Chromium, in windows of a phone, a tablet and a desktop. */
@Tag("proof")
class PageLayoutTest {
  private static final List<Integer> WIDTHS = List.of(390, 768, 1280);

  /** For each view of each figure, what is wrong with the page while its third step is selected. */
  private static final String FLAWS =
      """
      () => {
        const flaws = [];
        const root = document.documentElement;
        const measure = (view) => {
          if (root.scrollWidth > root.clientWidth) flaws.push(`${view}: ${root.scrollWidth} px wide`);
        };
        measure("at first");
        for (const view of document.querySelectorAll("main > .figure [type=radio]")) {
          view.click();
          for (const key of ["Escape", "j", "j", "j"]) {
            document.dispatchEvent(new KeyboardEvent("keydown", { key }));
          }
          const name = view.parentElement.textContent;
          measure(name);
          const line = [...document.querySelectorAll("li.selected, .line.selected")]
            .find((one) => one.checkVisibility())?.getBoundingClientRect();
          if (!line || line.top < -1 || line.top > innerHeight || line.right > root.clientWidth) {
            flaws.push(`${name}: the step is out of view`);
          }
        }
        document.querySelectorAll("details").forEach((one) => (one.open = true));
        measure("with all violations open");
        return flaws;
      }
      """;

  private static Playwright playwright;
  private static Browser browser;

  @TempDir private Path folder;

  @BeforeAll
  static void start() {
    Optional<String> node = program("node");
    Optional<String> chromium =
        Optional.ofNullable(System.getProperty("beforehand.chromium"))
            .or(() -> program("chromium"));
    SamplePages.need(node.isPresent() && chromium.isPresent(), "node and chromium on the PATH");
    Map<String, String> environment =
        Map.of("PLAYWRIGHT_NODEJS_PATH", node.get(), "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1");
    playwright = Playwright.create(new Playwright.CreateOptions().setEnv(environment));
    BrowserType.LaunchOptions options =
        new BrowserType.LaunchOptions().setExecutablePath(Path.of(chromium.get()));
    browser = playwright.chromium().launch(options.setArgs(List.of("--disable-gpu")));
  }

  private static Optional<String> program(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(place -> Path.of(place, name).toString())
        .filter(file -> new File(file).canExecute())
        .findFirst();
  }

  @AfterAll
  static void stop() {
    if (playwright != null) {
      playwright.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void fitsEachWindowAndReadsWithoutScripts(SamplePages kind) throws IOException {
    List<Path> pages = kind.write(folder);
    assertThat(pages).hasSizeGreaterThan(1);
    List<String> flaws = new ArrayList<>();
    try (Page tab = browser.newPage();
        Page plain = browser.newPage(new Browser.NewPageOptions().setJavaScriptEnabled(false))) {
      tab.onPageError(flaws::add);
      for (Path page : pages) {
        for (int width : WIDTHS) {
          tab.setViewportSize(width, 800);
          tab.navigate(page.toUri().toString());
          for (Object flaw : (List<?>) tab.evaluate(FLAWS)) {
            flaws.add(page.getFileName() + " at " + width + " px, " + flaw);
          }
        }
        plain.navigate(page.toUri().toString());
        assertLinksLeadSomewhere(plain);
        if (plain.locator(".figure").count() > 0) {
          assertThat(plain.locator(".narrative .deed").first().isVisible()).isTrue();
          assertThat(plain.locator(".stage svg:visible").count()).isPositive();
          assertThat(plain.locator(".scripted:visible").count()).isZero();
        }
      }
    }
    assertThat(flaws).isEmpty();
  }

  @Test
  void searchesAllOfALongLog() throws IOException {
    SamplePages.CORPUS.write(folder);
    try (Page tab = browser.newPage()) {
      tab.navigate(folder.resolve("chord-holds.html").toUri().toString());
      assertThat(tab.innerText(".summary")).isEqualTo("Showing 1,235 of 1,235 events.");
      tab.fill(".search", "sending put request");
      assertThat(tab.innerText(".line mark")).isEqualTo("Sending Put request");
    }
  }

  private void assertLinksLeadSomewhere(Page page) {
    if (!page.url().endsWith("/index.html")) {
      assertThat(page.getAttribute("nav a", "href")).isEqualTo("index.html");
    }
    for (Locator link : page.locator("a[href]:not([href^='#'], [href^='data:'])").all()) {
      Path file = folder.resolve(link.getAttribute("href"));
      assertThat(Files.isRegularFile(file)).as("%s links to %s", page.url(), file).isTrue();
    }
  }
}
