package dev.beforehand.explore.system;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Walks a path in discrete time once more, to give each move its time and skew, and each fault a
 * note.
 */
final class PathTimer {
  private final StateSchema schema;
  private final DiscreteTime time;
  private final List<Integer> path;
  private final PathWalk walk;
  private final ParentState state;
  private final TimeRules rules;

  PathTimer(StateSchema schema, DiscreteTime time, PackedPath path) {
    this.schema = schema;
    this.time = time;
    this.path = path.moves();
    walk = new PathWalk(schema, path);
    state = walk.state;
    rules = requireNonNull(walk.rules);
  }

  /** The moves with their times. There is one of {@code untimed} for each of the path. */
  List<Move> time(List<Move> untimed) {
    List<Move> moves = new ArrayList<>();
    long[] offsets = new long[path.size()];
    long now = 0;

    for (int i = 0; i < path.size(); i++) {
      walk.advance();
      long began = now;
      offsets[i] = rules.offset(PackedMove.process(path.get(i)));
      now += rules.durationOf(path.get(i));
      moves.add(
          untimed.get(i).kind() == Kind.NOTE
              ? untimed.get(i).at(began)
              : step(path.get(i), untimed.get(i), now));
    }
    List<Move> noted = new ArrayList<>();
    for (int i = 0; i < path.size(); i++) {
      Move move = moves.get(i);
      if (move.kind() != Kind.NOTE) {
        noted.add(move);
      } else if (TimeMove.of(path.get(i)) != TimeMove.ADVANCE) {
        AppliedFault fault =
            fault(path.get(i), offsets[i], move.time(), moves.subList(i + 1, moves.size()), now);
        noted.add(new Move(Kind.NOTE, move.time(), 0, 0, 0, 0, null, fault));
      }
    }
    return noted;
  }

  private Move step(int packed, Move move, long now) {
    int process = move.process();
    long skew = rules.offset(process);
    if (schema.scope.readsTime()) {
      skew += schema.transitions.timeOfStep(state.processes[process], messageOf(packed), now) - now;
    }
    // No timer was set before the start, so none has gained more than this.
    boolean fast =
        move.kind() == Kind.TIMER
            && time.list(time.clocks + process, state).getOrZero(DiscreteTime.DRIFT) < 0;
    long early =
        fast
            ? (long)
                Math.ceil(now * ScenarioGenerator.MAX_DRIFT / (1 - ScenarioGenerator.MAX_DRIFT))
            : 0;
    return new Move(
        move.kind(),
        now,
        process,
        move.peer(),
        move.position(),
        skew,
        move.timer(),
        null,
        early,
        move.draws());
  }

  /** The id of the message that a move delivers, or -1. */
  private int messageOf(int move) {
    Kind kind = PackedMove.kind(move);
    if (kind != Kind.DELIVER && kind != Kind.DUPLICATE) {
      return -1;
    }
    int link = schema.link(PackedMove.peer(move), PackedMove.process(move));
    return ChannelContents.messageOf(
        state.channel(kind == Kind.DELIVER ? link : schema.copiesOf(link))
            .entries[PackedMove.detail(move)]);
  }

  private AppliedFault fault(int move, long offset, long start, List<Move> later, long end) {
    int process = PackedMove.process(move);
    int argument = TimeMove.argument(move);
    String name = StepFunction.name(process);
    return switch (TimeMove.of(move)) {
      case PAUSE -> {
        long until =
            firstTime(
                later,
                step ->
                    step.process() == process
                        && step.kind() != Kind.LOSE
                        && step.kind() != Kind.LOSE_IN_CRASH,
                end);
        yield note(
            FaultKind.PAUSE,
            List.of(name),
            start,
            until,
            name + " was paused for " + Durations.format(until - start));
      }
      case DELAY -> {
        String sender = StepFunction.name(PackedMove.peer(move));
        long until =
            firstTime(
                later,
                step ->
                    step.kind() == Kind.DELIVER
                        && step.process() == process
                        && step.peer() == PackedMove.peer(move)
                        && step.time() > start,
                end);
        yield note(
            schema.scope.has(FaultKind.DELAY) ? FaultKind.DELAY : FaultKind.REORDER,
            List.of(sender, name),
            start,
            end,
            "messages from %s to %s were held up for %s"
                .formatted(sender, name, Durations.format(until - start)));
      }
      case PARTITION -> {
        long until =
            firstTime(
                later,
                step ->
                    (step.kind() == Kind.DELIVER || step.kind() == Kind.DUPLICATE)
                        && DiscreteTime.separates(argument, step.peer(), step.process()),
                end);
        List<String> side =
            IntStream.range(0, schema.nodes)
                .filter(one -> (argument & 1 << one) != 0)
                .mapToObj(StepFunction::name)
                .toList();
        yield note(
            FaultKind.PARTITION,
            side,
            start,
            until,
            "messages between %s and the others were held back for %s"
                .formatted(String.join(", ", side), Durations.format(until - start)));
      }
      case JUMP ->
          note(
              FaultKind.SKEW,
              List.of(name),
              start,
              end,
              "%s's clock was set %s by %s"
                  .formatted(
                      name,
                      time.jumped(offset, argument) < offset ? "back" : "forward",
                      Durations.format(Math.abs(time.jumped(offset, argument) - offset))));
      case DRIFT ->
          note(
              FaultKind.SKEW,
              List.of(name),
              start,
              end,
              "%s's timers ran %s%d%% %s"
                  .formatted(
                      name,
                      time.boundsSkew() ? "up to " : "",
                      Math.round(100 * ScenarioGenerator.MAX_DRIFT),
                      argument == 0 ? "fast" : "slow"));
      case ADVANCE -> throw new IllegalArgumentException("the passing of time is no fault");
    };
  }

  private static long firstTime(List<Move> moves, Predicate<Move> test, long otherwise) {
    return moves.stream()
        .filter(move -> move.kind() != Kind.NOTE)
        .filter(test)
        .mapToLong(Move::time)
        .findFirst()
        .orElse(otherwise);
  }

  private static AppliedFault note(
      FaultKind kind, List<String> targets, long start, long until, String detail) {
    return new AppliedFault(kind.toString(), targets, null, start, until, detail);
  }
}
