package dev.beforehand.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.Story;
import dev.beforehand.reports.story.StoryView;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens pages from disk in a real browser. */
class BrowserTest {
  private static HeadlessChromium chromium;
  private static Page page;

  @TempDir private Path folder;

  @BeforeAll
  static void start() {
    chromium = HeadlessChromium.start().orElse(null);
    if (chromium == null) {
      System.err.println(
          "SKIPPED: the tests in a browser need node and chromium on the PATH, or -Dbeforehand.chromium=FILE");
    } else {
      page = chromium.tab(true);
    }
  }

  @BeforeEach
  void needsABrowser() {
    assumeTrue(chromium != null);
    chromium.problems.clear();
  }

  @AfterEach
  void hasNoErrorAndLoadsNothing() {
    if (chromium != null) {
      assertThat(chromium.problems).isEmpty();
    }
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      chromium.close();
    }
  }

  @Test
  void followsACellThenSelectsAndSteps() throws IOException {
    Files.writeString(
        folder.resolve("the story.html"), HtmlReport.story(SampleHistories.reorder()));
    IndexRow.Cell cell =
        new IndexRow.Cell(Verdict.VIOLATED, Expectation.NOT_PROMISED, "", "the story.html");
    IndexRow row =
        new IndexRow(
            "lamport", "", "reorder", TestMethod.SEARCH, 9, Map.of("exclusion", cell), null);
    open(page, HtmlReport.index(List.of(row), Map.of()));

    page.click("td.expected a");
    page.waitForSelector(".live");
    assertThat(page.innerText("h1")).startsWith("Exclusion is violated");

    page.click(".logical .number[data-step='2']");
    assertThat(steps("selected")).containsExactly("2");
    assertThat(steps("concurrent")).containsExactly("1");
    assertThat(steps("future")).containsExactly("3", "4", "5", "6", "7");

    page.keyboard().press("ArrowRight");
    page.keyboard().press("ArrowDown");
    page.keyboard().press("j");
    assertThat(steps("past")).containsExactly("1", "2", "3", "4");
    assertThat(steps("concurrent")).containsExactly("6", "7");
    assertThat(style(".cone-past[data-step='4']", "fill")).isNotEqualTo("none");
    assertThat(style(".cone-past[data-step='6']", "fill")).isEqualTo("none");
    assertThat(page.innerText(".status"))
        .contains(
            "Step 5 of 7",
            "P0 holds the lock; queue [P0@2, P1@3]",
            "P1 waits for the lock; queue [P1@3]");

    page.keyboard().press("ArrowLeft");
    assertThat(steps("selected")).containsExactly("4");
    page.click(".proof a[data-cites='7']");
    assertThat(steps("selected")).containsExactly("7");
    page.keyboard().press("Escape");
    assertThat(steps("selected")).isEmpty();
  }

  @Test
  void readsAndSwitchesViewsWithoutScripts() throws IOException {
    try (Page plain = chromium.tab(false)) {
      open(plain, HtmlReport.story(SampleHistories.reorder()));
      assertThat(plain.locator(".live").count()).isZero();
      assertThat(plain.innerText(".narrative")).contains("It has overtaken the earlier REQUEST.");
      assertThat(plain.isVisible("svg text:text('both hold the lock')")).isTrue();
      assertThat(plain.isVisible("path.tick")).isFalse();
      plain.click(".show-ticks", new Page.ClickOptions().setForce(true));
      assertThat(plain.isVisible("path.tick")).isTrue();
      assertThat(plain.isVisible(".timed.scroller")).isFalse();
      plain.click(".show-timed", new Page.ClickOptions().setForce(true));
      assertThat(plain.isVisible(".timed.scroller")).isTrue();
    }
  }

  @Test
  void downloadsItsOwnHistory() throws IOException {
    open(page, HtmlReport.story(SampleHistories.reorder()));
    Path file = page.waitForDownload(() -> page.click("a[download='history.jsonl']")).path();
    assertThat(JsonReader.read(file).events())
        .isEqualTo(JsonReader.parse(SampleHistories.REORDER).events());
  }

  @Test
  void browsesTenThousandEventsWithOnlyThoseInViewOnThePage() throws IOException {
    Story story = SampleHistories.story(SampleHistories.ring(1_700, 1_000), "exclusion");
    open(page, HtmlReport.story(story));
    Locator first = page.locator("main > .figure");
    Locator gap = first.locator(".narrative .gap-step button").first();
    int hidden = Integer.parseInt(gap.innerText().replaceAll("\\D", ""));
    int told = new StoryView(story).mainView.excerpt.events.size();
    gap.click();
    assertThat(page.innerText(".summary").replace(",", ""))
        .isEqualTo("Showing " + (told + hidden) + " of 10200 events.");

    page.click("text=Expand all");
    page.uncheck(".hosts label:has-text('P7') input");
    assertThat(page.innerText(".summary")).startsWith("Showing 8,928 of 10,200 events.");
    assertThat(page.locator(".line").count()).isBetween(10, 100);

    first.locator(".search").fill("TIMEOUT");
    assertThat(page.innerText(".summary")).startsWith("3 matches.");
    page.keyboard().press("Enter");
    assertThat(first.locator(".status").innerText()).contains("timeout", "P0 waits for the lock");
  }

  @Test
  void stepsInTheFigureThatIsOpen() throws IOException {
    open(page, HtmlReport.story(SampleHistories.story(SampleHistories.ring(40, 20), "exclusion")));
    page.click("details summary");
    page.waitForFunction("() => new Promise(done => setTimeout(() => done(true)))");
    page.keyboard().press("j");
    assertThat(page.locator("details li.selected").count()).isOne();
    assertThat(page.locator("main > .figure li.selected").count()).isZero();
  }

  @Test
  void theArrowKeysStepAfterAControlIsUsed() throws IOException {
    open(page, HtmlReport.story(SampleHistories.reorder()));
    for (String control : List.of(".show-ticks", ".show-timed", ".search")) {
      page.click(control);
      page.keyboard().press("ArrowRight");
      assertThat(steps("selected")).as(control).containsExactly("1");
      page.click("li.selected");
    }
  }

  @Test
  void aSearchIsAppliedAgainAfterBack() throws IOException {
    open(page, HtmlReport.story(SampleHistories.reorder()));
    page.fill(".search", "ACK from");
    open(page, "<p>Another page");
    page.goBack();

    assertThat(page.innerText(".summary:has-text('match')")).startsWith("1 match.");
  }

  @Test
  void aPhoneShowsEachCellOfTheIndexAndNoLabelOverAStep() throws IOException {
    IndexRow.Cell cell = new IndexRow.Cell(Verdict.HOLDS, Expectation.PROMISED, "", null);
    IndexRow row =
        new IndexRow(
            "lamport",
            "",
            "none",
            TestMethod.SEARCH,
            9,
            Map.of("a", cell, "b", cell, "c", cell, "d", cell),
            null);
    try (Page phone = chromium.tab(true)) {
      phone.setViewportSize(390, 500);
      open(phone, HtmlReport.index(Collections.nCopies(20, row), Map.of()));
      assertThat(
              phone
                  .locator(".scroller")
                  .evaluate(
                      "one => one.scrollWidth + one.scrollHeight - one.clientWidth - one.clientHeight"))
          .isEqualTo(0);

      open(phone, HtmlReport.story(SampleHistories.reorder()));
      phone.keyboard().press("ArrowLeft");
      assertThat(
              phone
                  .locator("li.past .deed")
                  .first()
                  .evaluate(
                      "one => (({ content, position }) => content + position)(getComputedStyle(one, '::after'))"))
          .isEqualTo("\"↑ past\"static");
    }
  }

  @Test
  void followsTheReadersColourScheme() throws IOException {
    open(page, HtmlReport.story(SampleHistories.reorder()));
    String paper = style("body", "background-color");
    String ink = style("svg .name", "fill");
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    assertThat(style("body", "background-color")).isNotEqualTo(paper);
    assertThat(style("svg .name", "fill")).isNotEqualTo(ink);
  }

  @Test
  void aWideTimelineOpensAtTheViolationWithItsLanesNamed() throws IOException {
    String turn =
        """
        {"process":3,"type":"invoke","f":"write","value":"%1$s"}
        {"process":3,"type":"ok","f":"write","value":"%1$s"}
        """
            .formatted("a long value ".repeat(3));
    String slowWrite = "{\"process\":4,\"type\":\"invoke\",\"f\":\"write\",\"value\":9}\n";
    String history = turn.repeat(7) + slowWrite + SampleHistories.STALE_READ + turn.repeat(7);
    open(page, HtmlReport.story(SampleHistories.story(history, "linearizable")));
    page.waitForSelector(".scroller[style]");

    BoundingBox view = page.locator(".scroller").boundingBox();
    for (String mark : List.of("text.pinned", ".stuck:not(.shadow)", "text.blamed")) {
      for (Locator one : page.locator(".scroller " + mark).all()) {
        assertThat(one.boundingBox().x).as(mark).isBetween(view.x, view.x + view.width);
      }
    }
    assertThat(page.locator(".scroller text.pinned").count()).isEqualTo(5);
  }

  @Test
  void showsMarkupAsText() throws IOException {
    String markup = "\"'></svg><img src=x onerror=alert(1)>";
    String quoted = PlainValues.json(markup);
    String history =
        SampleHistories.REORDER
            .replace("\"P1\"", quoted)
            .replace("\"ACK\"", quoted + ",\"value\":" + quoted)
            .replace("\"queue [P0@2]\"", quoted)
            .replace("\"P0's ACK overtook its REQUEST\"", quoted);
    Map<String, String> pair = Map.of(markup, markup);
    RunDescription description =
        new RunDescription(
            markup, pair, Expectation.PROMISED, List.of(markup), markup, pair, null, null, null);
    Story story =
        new Story(SampleHistories.story(history, "exclusion").result(), "exclusion", description);
    IndexRow.Cell cell = new IndexRow.Cell(Verdict.VIOLATED, Expectation.PROMISED, markup, markup);
    IndexRow row =
        new IndexRow(markup, markup, markup, TestMethod.SEARCH, 1, Map.of(markup, cell), markup);

    for (String html :
        List.of(
            HtmlReport.index(List.of(row), Map.of()),
            HtmlReport.diagram(story),
            HtmlReport.story(story))) {
      open(page, html);
      assertThat(page.locator("img").count()).isZero();
      assertThat(page.textContent("body")).contains(markup);
    }
    page.keyboard().press("ArrowLeft");
    assertThat(page.innerText(".status")).contains(markup + " is granted the lock");
    assertThat(page.locator("img").count()).isZero();
  }

  @Test
  void noLabelsCollide() throws IOException {
    List<Story> stories =
        new ArrayList<>(
            List.of(
                SampleHistories.reorder(),
                SampleHistories.story(SampleHistories.CRASH, "progress"),
                SampleHistories.story(SampleHistories.STALE_READ, "linearizable"),
                SampleHistories.story(SampleHistories.stall(false), "within-lease")));
    List<String> odd = List.of("東京のノード第一号機", "узел-Владивосток", "عقدة القاهرة", "W".repeat(90));
    for (List<String> names : List.of(RandomHistories.names(2), RandomHistories.names(8), odd)) {
      for (boolean messages : List.of(true, false)) {
        History history = RandomHistories.of(2, names, 70, messages, true);
        stories.add(SampleHistories.story(history, "exclusion"));
      }
    }
    String collisions;
    try (InputStream in = BrowserTest.class.getResourceAsStream("collisions.js")) {
      collisions = new String(in.readAllBytes(), UTF_8);
    }
    for (Story story : stories) {
      open(page, HtmlReport.story(story));
      page.locator("details").evaluateAll("all => all.forEach(one => { one.open = true; })");
      assertThat((List<?>) page.evaluate(collisions)).as("in the first view").isEmpty();
      page.locator("[type=radio]:not(:checked)")
          .evaluateAll("all => all.forEach(one => { one.checked = true; })");
      assertThat((List<?>) page.evaluate(collisions)).as("in the other view").isEmpty();
    }
  }

  private void open(Page tab, String html) throws IOException {
    Path file = Files.writeString(Files.createTempFile(folder, "page", ".html"), html);
    tab.navigate(file.toUri().toString());
  }

  private static List<String> steps(String relation) {
    return page.locator("li." + relation + " .ordinal").allTextContents();
  }

  private static String style(String selector, String property) {
    return (String)
        page.locator(selector)
            .first()
            .evaluate("(one, name) => getComputedStyle(one).getPropertyValue(name)", property);
  }
}
