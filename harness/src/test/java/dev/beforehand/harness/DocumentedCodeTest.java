package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Each block of Java or XML in the README and the manual must be taken from a file that CI builds.
 */
class DocumentedCodeTest {
  static final String SNIPPETS = "harness/src/test/java/com/example";

  private static final Path ROOT = Path.of(System.getProperty("beforehand.root"));
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(java|xml)$(.*?)^```$");
  private static final String OMISSION = "//...";

  @Test
  void eachBlockIsFoundInOneSourceFile() throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path file : files("examples", "impl/src/main", SNIPPETS)) {
      sources.add(withoutSpace(Files.readString(file)));
    }
    List<String> blocks = new ArrayList<>();
    for (Path page : files("README.md", "docs")) {
      BLOCK.matcher(Files.readString(page)).results().forEach(block -> blocks.add(block.group(2)));
    }
    assertThat(blocks)
        .isNotEmpty()
        .filteredOn(block -> sources.stream().noneMatch(excerpt(block).asPredicate()))
        .as("code that no source file has")
        .isEmpty();
  }

  /** The pages and sources in these places, without what a build has made. */
  static List<Path> files(String... places) throws IOException {
    List<Path> found = new ArrayList<>();
    for (String place : places) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(place))) {
        files
            .filter(
                file ->
                    ROOT.relativize(file)
                        .toString()
                        .matches(
                            "(?!.*\\btarget\\b).*\\.(java|xml)|(README|CHANGELOG|docs.*)\\.md"))
            .forEach(found::add);
      }
    }
    return found;
  }

  private static Pattern excerpt(String block) {
    return Pattern.compile(
        Stream.of(withoutSpace(block).split(Pattern.quote(OMISSION), -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*?")));
  }

  private static String withoutSpace(String code) {
    return code.replaceAll("\\s", "");
  }
}
