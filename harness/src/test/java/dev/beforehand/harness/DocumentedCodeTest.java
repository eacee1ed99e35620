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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The code in these pages must be taken from a file that is compiled. */
class DocumentedCodeTest {
  private static final Path ROOT = Path.of(System.getProperty("beforehand.root"));
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(?:java|xml)$(.*?)^```$");
  private static final String OMISSION = "// ...";

  @ParameterizedTest
  @ValueSource(strings = {"docs/tutorial.md", "docs/protocols.md"})
  void eachBlockIsFoundInOneSourceFile(String page) throws IOException {
    List<String> sources = new ArrayList<>();
    for (String place : List.of("examples/own-lock/pom.xml", "examples/own-lock/src", "impl/src")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(place))) {
        for (Path file : files.filter(any -> any.toString().matches(".*\\.(java|xml)")).toList()) {
          sources.add(lines(Files.readString(file)).collect(Collectors.joining("\n", "\n", "\n")));
        }
      }
    }
    List<String> blocks =
        BLOCK.matcher(Files.readString(ROOT.resolve(page))).results().map(m -> m.group(1)).toList();
    assertThat(blocks).isNotEmpty();
    assertThat(blocks)
        .filteredOn(block -> sources.stream().noneMatch(excerpt(block).asPredicate()))
        .as("code that no source file has")
        .isEmpty();
  }

  private static Pattern excerpt(String block) {
    return Pattern.compile(
        lines(block)
            .map(line -> line.equals(OMISSION) ? ".*?" : Pattern.quote(line))
            .collect(Collectors.joining("\n", "\n", "\n")),
        Pattern.DOTALL);
  }

  private static Stream<String> lines(String code) {
    return code.lines().map(String::strip).filter(line -> !line.isEmpty());
  }
}
