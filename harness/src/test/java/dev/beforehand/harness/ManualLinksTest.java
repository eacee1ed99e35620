package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Each file and heading that the manual links to exists, as does each page that a source names. */
class ManualLinksTest {
  private static final Path ROOT = Path.of(System.getProperty("beforehand.root"));
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
  private static final Pattern NAMED_PAGE = Pattern.compile("\\b(docs/[\\w/-]+\\.md(#[\\w-]+)?)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  @Test
  void eachLinkLeadsSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : DocumentedCodeTest.files("README.md", "CHANGELOG.md", "docs")) {
      for (String link : matches(LINK, page)) {
        if (!exists(page.getParent(), link.startsWith("#") ? page.getFileName() + link : link)) {
          broken.add(ROOT.relativize(page) + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void eachPageThatASourceNamesExists() throws IOException {
    List<String> named = new ArrayList<>();
    for (Path source : DocumentedCodeTest.files("")) {
      if (!source.toString().endsWith(".md") && Files.readString(source).contains("docs/")) {
        named.addAll(matches(NAMED_PAGE, source));
      }
    }
    assertThat(named).isNotEmpty();
    for (String page : named) {
      assertThat(exists(ROOT, page)).as(page).isTrue();
    }
  }

  private static boolean exists(Path folder, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path file = folder.resolve(parts[0]);
    return Files.exists(file) && (parts.length == 1 || anchors(file).contains(parts[1]));
  }

  /** The anchors that GitHub gives a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return matches(HEADING, page).stream()
        .map(text -> text.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> matches(Pattern pattern, Path file) throws IOException {
    return pattern.matcher(Files.readString(file)).results().map(found -> found.group(1)).toList();
  }
}
