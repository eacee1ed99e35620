package dev.beforehand.harness.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes replay files as JSON, with errors in the terms of the file. */
public final class ReplayJson {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .build();

  private ReplayJson() {}

  /**
   * The replay in this file.
   *
   * @throws InputException if it is none
   */
  public static ReplayFile read(Path file) {
    return parse(file.toString(), bytesOf(file));
  }

  /** All of a file or a pipe; - is standard input. */
  public static byte[] bytesOf(Path file) {
    try {
      return file.equals(Importer.STANDARD_INPUT)
          ? System.in.readAllBytes()
          : Files.readAllBytes(file);
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  /** Like {@link #read}, for the bytes of a file with this name. */
  public static ReplayFile parse(String name, byte[] bytes) {
    if (isOfClock(bytes)) {
      throw new InputException(
          name + ": this is the replay file of a clock, for a ClockExperiment");
    }
    return parse(name, bytes, ReplayFile.class, ReplayFile::problem);
  }

  /** Like {@link #parse(String, byte[])}, for the file of a clock that was tested by itself. */
  public static ClockReplayFile parseClock(String name, byte[] bytes) {
    return parse(name, bytes, ClockReplayFile.class, ClockReplayFile::problem);
  }

  public static boolean isOfClock(byte[] bytes) {
    try {
      return JSON.readTree(bytes).properties().stream()
          .anyMatch(field -> field.getKey().equalsIgnoreCase(ClockReplayFile.MARK));
    } catch (IOException e) {
      // Parsing it says what is wrong.
      return false;
    }
  }

  private static <T> T parse(
      String name, byte[] bytes, Class<T> type, Function<T, @Nullable String> problems) {
    T saved;
    try {
      JsonNode first = JSON.readTree(bytes);
      if (first.has("beforehand") || first.has("process")) {
        throw new InputException(
            name + ": this is a history, for check; replay takes the .json file beside it");
      }
      saved =
          JSON.readerFor(type)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readValue(bytes);
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
      throw new InputException(name, line, "not a replay file: " + problem(e));
    } catch (IOException e) {
      throw new InputException(name + ": not a replay file: it is not text");
    }
    String problem = saved == null ? "not a replay file" : problems.apply(saved);
    if (problem != null) {
      throw new InputException(name + ": " + problem);
    }
    return requireNonNull(saved);
  }

  /** The schedule of a failure's replay file, if it has one. */
  public static Optional<Schedule> scheduleOf(@Nullable Supplier<byte[]> file) {
    return Optional.ofNullable(file).map(bytes -> parse("a replay file", bytes.get()).toSchedule());
  }

  private static String problem(JsonProcessingException e) {
    if (!(e instanceof JsonMappingException mapping)) {
      return "it is not valid JSON here";
    }
    String path =
        mapping.getPath().stream()
            .map(
                step ->
                    step.getFieldName() == null
                        ? "[" + step.getIndex() + "]"
                        : "." + step.getFieldName())
            .collect(Collectors.joining());
    return path.isEmpty()
        ? "it must be one JSON object"
        : path.substring(1) + " has the wrong kind of value";
  }

  /** The bytes of a replay file of either kind. */
  public static byte[] write(Record saved) {
    try {
      return (JSON.writerWithDefaultPrettyPrinter().writeValueAsString(saved) + "\n")
          .getBytes(UTF_8);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
