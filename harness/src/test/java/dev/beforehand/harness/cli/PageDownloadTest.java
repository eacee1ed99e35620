package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each history that a page offers gets the page's verdict from {@code check}, with no options. */
class PageDownloadTest {
  private static final Pattern HISTORY =
      Pattern.compile("<a href=\"(?:data:[^,]*,([^\"]*)|[^\"]+)\" download=\"([^\"]*\\.jsonl)\"");
  private static final Pattern ABOUT_ONE_PROPERTY =
      Pattern.compile("<h1[^>]*>([\\w-]+) (?:is )?(violated|holds|unknown)");

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(names = {"SIMULATOR", "EXPLORE", "CHECK", "CORPUS"})
  void ofRunsInThisProcess(SamplePages kind) throws IOException {
    judgeDownloads(kind);
  }

  @Tag("proof")
  @ParameterizedTest
  @EnumSource(names = {"TCP", "REAL_LOCK"})
  void ofRealProcesses(SamplePages kind) throws IOException {
    judgeDownloads(kind);
  }

  private void judgeDownloads(SamplePages kind) throws IOException {
    List<Path> stories =
        kind.write(folder).stream().filter(p -> !p.endsWith("index.html")).toList();
    assertThat(stories).isNotEmpty();
    for (Path page : stories) {
      String html = Files.readString(page);
      List<MatchResult> links = HISTORY.matcher(html).results().toList();
      assertThat(links).as("histories of " + page).isNotEmpty();
      for (MatchResult link : links) {
        byte[] content =
            link.group(1) == null
                ? Files.readAllBytes(folder.resolve(link.group(2)))
                : Base64.getDecoder().decode(link.group(1));
        Path saved = Files.write(folder.resolve("download.jsonl"), content);
        assertVerdict(html, Cli.run("check", "--json", "--no-report", saved).json(), page);
      }
    }
  }

  private static void assertVerdict(String html, JsonNode result, Path page) {
    Matcher heading = ABOUT_ONE_PROPERTY.matcher(html);
    if (heading.find()) {
      String property =
          heading.group(1).toLowerCase(Locale.ROOT).replace("linearizability", "linearizable");
      assertThat(result.at("/properties/" + property).asText())
          .as("%s: %s", page, result)
          .isEqualTo(heading.group(2));
    } else {
      assertThat(html).containsPattern("<h1[^>]*>(No violation was found|Every property that was)");
      assertThat(result.get("verdict").asText()).as("%s: %s", page, result).isEqualTo("holds");
    }
  }
}
