package dev.beforehand.harness.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.TestMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A saved failure. It holds the schedule itself and no seed, so it outlives any change to how
 * schedules are drawn. It names classes but no class path: what code to load is the user's choice.
 *
 * @param version the version of this format
 * @param properties those that were judged, the violated one first
 */
@JsonPropertyOrder("beforehand-replay")
public record ReplayFile(
    @JsonProperty("beforehand-replay") int version,
    String protocol,
    String clock,
    Map<String, String> parameters,
    List<String> properties,
    Schedule schedule) {

  private static final int VERSION = 1;

  /** Most fields of most moves are 0 or null, and are left out. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  private interface Sparse {}

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .addMixIn(Move.class, Sparse.class)
          .build();

  public static ReplayFile of(ProtocolUnderTest subject, Failure failure, Schedule schedule) {
    return new ReplayFile(
        VERSION,
        subject.name(),
        subject.clockName(),
        subject.parameters(),
        failure.history().header().properties(),
        schedule);
  }

  /**
   * The replay in this file.
   *
   * @throws InputException if it is none
   */
  public static ReplayFile read(Path file) {
    ReplayFile saved;
    try (InputStream in = Files.newInputStream(file);
        JsonParser parser = JSON.createParser(in)) {
      JsonNode first =
          JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(parser);
      if (first != null && (first.has("beforehand") || first.has("process"))) {
        throw new InputException(
            file + ": this is a history, for check; replay takes the .json file beside it");
      }
      saved = JSON.readValue(file.toFile(), ReplayFile.class);
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr());
      String problem =
          e.getOriginalMessage().replaceAll("(?s) \\(start marker at .*|`dev[\\w.]*\\.|`", "");
      throw new InputException(file.toString(), line, "not a replay file: " + problem);
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
    String problem = saved == null ? "not a replay file" : saved.problem();
    if (problem != null) {
      throw new InputException(file + ": " + problem);
    }
    return requireNonNull(saved);
  }

  /** Jackson leaves a missing field null, whatever its declaration says. */
  private @Nullable String problem() {
    if (version != VERSION) {
      return version == 0
          ? "not a replay file: it has no \"beforehand-replay\" version"
          : "this release reads replay format " + VERSION + ", not " + version;
    }
    if (Stream.of(protocol, clock, parameters, properties, schedule).anyMatch(Objects::isNull)
        || properties.stream().anyMatch(Objects::isNull)
        || parameters.containsValue(null)) {
      return "it needs \"protocol\", \"clock\", \"parameters\", \"properties\" and \"schedule\"";
    }
    if (schedule.moves() == null
        || schedule.ending() == null
        || schedule.ending().state() == null) {
      return "its schedule needs \"moves\" and \"ending\"";
    }
    for (int i = 0; i < schedule.moves().size(); i++) {
      if (!isWhole(schedule.moves().get(i))) {
        return "move " + (i + 1) + " lacks a field or has one out of range";
      }
    }
    return null;
  }

  private boolean isWhole(@Nullable Move move) {
    return move != null
        && move.kind() != null
        && Math.min(Math.min(move.process(), move.peer()), move.position()) >= 0
        && Math.max(move.process(), move.peer()) < schedule.nodes()
        && (move.kind() != Move.Kind.TIMER || move.timer() != null)
        && (move.kind() != Move.Kind.NOTE
            || (move.note() != null && move.note().kind() != null && move.note().detail() != null));
  }

  public void write(OutputStream out) throws IOException {
    JSON.writerWithDefaultPrettyPrinter().writeValue(out, this);
    out.write('\n');
  }

  /**
   * Makes the moves again. If nothing fails, the run is then left to settle, so that a protocol
   * that has been fixed is seen to hold.
   */
  public Outcome run(TestTarget target) {
    ScheduleReplayer replay = target.narratedReplay(schedule.nodes());
    Run run = target.watch(() -> replay.run(schedule));
    Result result = target.judge(run.history());
    if (result.verdict() != Verdict.VIOLATED) {
      run = target.watch(() -> replay.settling().run(schedule));
      result = target.judge(run.history());
    }
    Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
    List<Failure> failures = new ArrayList<>();
    for (Map.Entry<String, Finding> entry : findings.entrySet()) {
      if (entry.getValue().verdict() == Verdict.VIOLATED) {
        failures.add(new Failure(entry.getKey(), result, run.schedule(), null, null));
      } else if (run.doubt() != null) {
        entry.setValue(Finding.unknown(run.doubt()));
      }
    }
    Set<String> kinds = Failure.kindsOf(run.history());
    return new Outcome(
        target.subject(),
        Arrays.stream(FaultKind.values())
            .filter(kind -> kinds.contains(kind.toString()))
            .collect(Collectors.toCollection(TreeSet::new)),
        "replayed with " + schedule.nodes() + " processes",
        TestMethod.HISTORY,
        findings,
        failures,
        VerdictAccumulator.coverageOf(result),
        result,
        Map.of());
  }
}
