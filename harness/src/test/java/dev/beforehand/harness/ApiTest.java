package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.services.ServiceExperiment;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The API is the types that the root pom gives Javadoc, with their nested types. Any other public
 * type is public only for other packages of Beforehand.
 */
class ApiTest {
  private static final Path ROOT = Path.of(System.getProperty("beforehand.root"));
  private static final Pattern TYPE =
      Pattern.compile("dev\\.beforehand\\.(?!examples)[a-z.]+\\.[A-Z]\\w*");

  private static List<String> api() throws IOException {
    return Pattern.compile("<api>(.*)\\.java</api>")
        .matcher(Files.readString(ROOT.resolve("pom.xml")))
        .results()
        .map(entry -> entry.group(1).replace('/', '.'))
        .toList();
  }

  @Test
  void signaturesOfTheApiUseNoOtherType() throws Exception {
    List<String> api = api();
    assertThat(api).contains(Beforehand.class.getName());
    List<String> signatures = new ArrayList<>();
    for (String name : api) {
      Class<?> type = Class.forName(name);
      assertThat(type).isPublic();
      signatures(type).forEach(signatures::add);
    }
    assertThat(signatures)
        .filteredOn(signature -> leaves(api, signature))
        .as("only the members that are hidden from the Javadoc")
        .containsExactlyInAnyOrder(
            Outcome.Conditions.class.getConstructors()[0].toGenericString(),
            Outcome.Conditions.class.getConstructors()[1].toGenericString(),
            ServiceExperiment.class.getDeclaredConstructors()[0].toGenericString(),
            Outcome.Conditions.class.getMethod("method").toGenericString());
  }

  @Test
  void theExamplesAndTheManualUseNoOtherType() throws IOException {
    List<String> api = api();
    List<String> lines = new ArrayList<>();
    for (Path file : DocumentedCodeTest.files("examples", DocumentedCodeTest.SNIPPETS)) {
      Files.readAllLines(file).forEach(line -> lines.add(file.getFileName() + ": " + line));
    }
    assertThat(lines).anyMatch(TYPE.asPredicate()).filteredOn(line -> leaves(api, line)).isEmpty();
  }

  private static boolean leaves(List<String> api, String code) {
    return TYPE.matcher(code).results().anyMatch(type -> !api.contains(type.group()));
  }

  private static Stream<String> signatures(Class<?> type) {
    Stream<String> supertypes =
        Stream.of(
            type.getName()
                + " extends "
                + type.getGenericSuperclass()
                + Arrays.toString(type.getGenericInterfaces()));
    Stream<String> members =
        Stream.<Member[]>of(
                type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
            .flatMap(Arrays::stream)
            .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
            .map(
                member ->
                    member instanceof Field field
                        ? field.toGenericString()
                        : ((Executable) member).toGenericString());
    Stream<String> nested =
        Stream.of(type.getDeclaredClasses())
            .filter(inner -> isVisible(inner.getModifiers()))
            .flatMap(ApiTest::signatures);
    return Stream.of(supertypes, members, nested).flatMap(part -> part);
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
