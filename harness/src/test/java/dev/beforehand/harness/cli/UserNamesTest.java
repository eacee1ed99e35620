package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.impl.Traits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's class is never taken for a built-in one of its name, nor the other way round. */
class UserNamesTest {
  private static final String STOPPED_CLOCK =
      """
      import dev.beforehand.histories.Stamp;
      public class %s implements dev.beforehand.impl.Clock {
        public Stamp initial() { return new Stamp.Scalar(0); }
        public Stamp tick(Stamp last, String process, long now) { return last; }
        public Stamp receive(Stamp last, Stamp carried, String process, long now) { return last; }
      }
      """;
  private static final String FAILING_PROPERTY =
      """
      import dev.beforehand.checker.*;
      public class Exclusion implements Property {
        public String name() { return "exclusion"; }
        public Finding check(Analysis analysis) {
          return Finding.violated(new Violation(name(), "mine", new Witness.Events(java.util.List.of(0))));
        }
      }
      """;

  @TempDir static Path folder;
  private static String jars;

  @BeforeAll
  static void compile() throws IOException {
    Path classes = folder.resolve("classes");
    List<String> javac =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString()));
    for (var source :
        Map.of(
                "Lamport",
                STOPPED_CLOCK.formatted("Lamport"),
                "vector",
                STOPPED_CLOCK.formatted("vector"),
                "Hybrid",
                "package com.acme; " + STOPPED_CLOCK.formatted("Hybrid"),
                "Exclusion",
                FAILING_PROPERTY)
            .entrySet()) {
      javac.add(
          Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue())
              .toString());
    }
    tool("javac", javac.toArray(String[]::new));
    Path lib = Files.createDirectory(folder.resolve("lib"));
    tool("jar", "cf", lib.resolve("mine.jar").toString(), "-C", classes.toString(), ".");
    jars = lib + "/*";
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static JsonNode run(String options) {
    String command =
        "run --protocol lamport --runs 20 --no-shrink --json %s --classpath %s --out %s/out";
    return Cli.run((Object[]) command.formatted(options, jars, folder).split(" ")).json();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--clock Lamport", "--clock vector", "--clock Hybrid", "--properties Exclusion"})
  void theUsersClassWinsAndItsReplayNeedsIt(String option) {
    JsonNode found = run(option);
    assertThat(found.get("verdict").asText()).isEqualTo("violated");

    String file = found.get("replay").asText();
    assertThat(Cli.run("replay", file, "--no-report", "--classpath", jars).status()).isEqualTo(1);
    assertThat(Cli.run("replay", file, "--no-report").status()).isIn(2, 3);
  }

  @Test
  void anAssumptionMayNameItsFaultAndPropertyInAnyCase() {
    Traits traits = Traits.lock().assumes("no message is lost", "Loss", "Exclusion");
    assertThat(traits.excuses("exclusion", List.of("loss"))).hasSize(1);
    assertThat(traits.excuses("exclusion", List.of("delay"))).isEmpty();
  }

  @Test
  void builtInNamesStayWhereNoClassHasThem() {
    assertThat(run("--clock hybrid").get("verdict").asText()).isNotEqualTo("violated");
    assertThat(run("--clock Vector").get("verdict").asText()).isNotEqualTo("violated");
  }
}
