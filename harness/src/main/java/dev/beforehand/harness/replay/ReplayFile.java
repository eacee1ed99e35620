package dev.beforehand.harness.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.output.SavedNames;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of a replay file, format 2. These records are the format: their names and order are
 * those of the JSON, and no other code depends on them. The file holds the schedule itself and no
 * seed, so it outlives any change to how schedules are drawn. It names classes but no class path:
 * what code to load is the user's choice.
 *
 * <p>Format 1 is format 2 without random draws, the move {@code give-up}, and a {@code position} on
 * a call. It is read as if no handler drew, and each call were the first that its workload offers.
 *
 * @param properties those that were judged, the violated one first
 * @param invariants the class of each of them that is an invariant, if any is
 */
@JsonPropertyOrder("beforehand-replay")
public record ReplayFile(
    @JsonProperty("beforehand-replay") int version,
    String protocol,
    String clock,
    Map<String, String> parameters,
    List<String> properties,
    @Nullable Map<String, String> invariants,
    SavedSchedule schedule) {
  static final int VERSION = 2;

  private static final Map<String, Move.Kind> KINDS =
      Map.ofEntries(
          Map.entry("request", Move.Kind.REQUEST),
          Map.entry("release", Move.Kind.RELEASE),
          Map.entry("final-call", Move.Kind.FINAL_CALL),
          Map.entry("give-up", Move.Kind.GIVE_UP),
          Map.entry("local", Move.Kind.LOCAL),
          Map.entry("tell", Move.Kind.TELL),
          Map.entry("deliver", Move.Kind.DELIVER),
          Map.entry("lose", Move.Kind.LOSE),
          Map.entry("lose-in-crash", Move.Kind.LOSE_IN_CRASH),
          Map.entry("duplicate", Move.Kind.DUPLICATE),
          Map.entry("timer", Move.Kind.TIMER),
          Map.entry("crash", Move.Kind.CRASH),
          Map.entry("restart", Move.Kind.RESTART),
          Map.entry("note", Move.Kind.NOTE));
  private static final Map<String, Ending.State> STATES =
      Map.of(
          "settled",
          Ending.State.SETTLED,
          "unsettled",
          Ending.State.UNSETTLED,
          "cut_short",
          Ending.State.CUT_SHORT);

  /** A schedule with no {@code start} has clocks that start 10 s after 1970. */
  record SavedSchedule(
      int nodes,
      List<SavedMove> moves,
      int events,
      SavedEnding ending,
      boolean restsOnTime,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean exactClocks,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<Integer> firstDraws,
      @Nullable Long start) {}

  record SavedEnding(
      String state, @Nullable Long time, @Nullable Long patience, @Nullable String error) {}

  record SavedFault(
      String kind,
      List<String> targets,
      @Nullable String message,
      @Nullable Long time,
      @Nullable Long until,
      String detail) {}

  /** Most fields of most moves are 0 or null, and are left out. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  record SavedMove(
      String kind,
      long time,
      int process,
      int peer,
      int position,
      long skew,
      @Nullable String timer,
      @Nullable SavedFault note,
      long early,
      @Nullable List<Integer> draws) {

    static SavedMove of(Move move) {
      AppliedFault note = move.note();
      return new SavedMove(
          SavedNames.nameOf(KINDS, move.kind()),
          move.time(),
          move.process(),
          move.peer(),
          move.position(),
          move.skew(),
          move.timer(),
          note == null
              ? null
              : new SavedFault(
                  note.kind(),
                  note.targets(),
                  note.message(),
                  note.time(),
                  note.until(),
                  note.detail()),
          move.early(),
          move.draws().isEmpty() ? null : move.draws());
    }

    Move toMove() {
      return new Move(
          requireNonNull(SavedNames.lookUp(KINDS, kind)),
          time,
          process,
          peer,
          position,
          skew,
          timer,
          note == null
              ? null
              : new AppliedFault(
                  note.kind, note.targets, note.message, note.time, note.until, note.detail),
          early,
          requireNonNullElse(draws, List.of()));
    }

    boolean isWhole(int nodes) {
      Move.Kind known = SavedNames.lookUp(KINDS, kind);
      return known != null
          && Math.min(Math.min(process, peer), position) >= 0
          && early >= 0
          && areDraws(draws)
          && Math.max(process, peer) < nodes
          && (known != Move.Kind.TIMER || timer != null)
          && (note == null
              ? known != Move.Kind.NOTE
              : allPresent(note.kind, note.detail, note.targets) && !note.targets.contains(null));
    }
  }

  public static ReplayFile of(
      ProtocolUnderTest subject,
      List<String> properties,
      Map<String, String> invariants,
      Schedule run) {
    Ending end = run.ending();
    SavedEnding ending =
        new SavedEnding(
            SavedNames.nameOf(STATES, end.state()), end.time(), end.patience(), end.error());
    List<SavedMove> moves = run.moves().stream().map(SavedMove::of).toList();
    return new ReplayFile(
        VERSION,
        subject.name(),
        subject.clockName(),
        subject.parameters(),
        properties,
        invariants.isEmpty() ? null : invariants,
        new SavedSchedule(
            run.nodes(),
            moves,
            run.events(),
            ending,
            run.restsOnTime(),
            run.exactClocks(),
            run.firstDraws(),
            run.startNanos() == ActiveFaults.EPOCH_NANOS ? null : run.startNanos()));
  }

  public Schedule toSchedule() {
    SavedEnding end = schedule.ending;
    Ending ending =
        new Ending(
            requireNonNull(SavedNames.lookUp(STATES, end.state)),
            end.time,
            end.patience,
            end.error);
    return new Schedule(
        schedule.nodes,
        schedule.moves.stream().map(SavedMove::toMove).toList(),
        schedule.events,
        ending,
        schedule.restsOnTime,
        schedule.exactClocks,
        requireNonNullElse(schedule.firstDraws, List.of()),
        requireNonNullElse(schedule.start, ActiveFaults.EPOCH_NANOS));
  }

  /**
   * What is wrong with a file that was read. Jackson leaves a missing field null, whatever its
   * declaration says.
   */
  @Nullable String problem() {
    if (version < 1 || version > VERSION) {
      return version == 0
          ? "not a replay file: it has no \"beforehand-replay\" version"
          : "this release reads replay formats 1 to " + VERSION + ", not " + version;
    }
    if (!allPresent(protocol, clock, parameters, properties, schedule)
        || properties.contains(null)
        || parameters.containsValue(null)) {
      return "it needs \"protocol\", \"clock\", \"parameters\", \"properties\" and \"schedule\"";
    }
    if (invariants != null && invariants.containsValue(null)) {
      return "each of its \"invariants\" needs a class";
    }
    if (!allPresent(schedule.moves, schedule.ending)
        || SavedNames.lookUp(STATES, schedule.ending.state) == null) {
      return "its schedule needs \"moves\" and \"ending\"";
    }
    if (schedule.start != null && schedule.start < 0) {
      return "its \"start\" must be nanoseconds since 1970";
    }
    if (!areDraws(schedule.firstDraws)) {
      return "its \"firstDraws\" must be numbers from 0 up";
    }
    for (int i = 0; i < schedule.moves.size(); i++) {
      if (schedule.moves.get(i) == null || !schedule.moves.get(i).isWhole(schedule.nodes)) {
        return "move " + (i + 1) + " lacks a field, or has one that is unknown or out of range";
      }
    }
    return null;
  }

  private static boolean areDraws(@Nullable List<Integer> draws) {
    return draws == null || draws.stream().allMatch(draw -> draw != null && draw >= 0);
  }

  private static boolean allPresent(Object... fields) {
    return Stream.of(fields).allMatch(Objects::nonNull);
  }
}
