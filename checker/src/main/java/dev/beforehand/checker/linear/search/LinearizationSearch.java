package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.linear.models.CompiledModel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a linearization of one key: Lowe's just-in-time linearization, as a beam search that
 * widens where it is stuck. Not thread-safe.
 *
 * <p>It carries only a few configurations from return to return, which is usually enough. Where
 * none passes a return, each further round goes back four times as far with four times as many. A
 * configuration that reaches the end is a real linearization, whatever was dropped. A dead end is a
 * violation only if the sweep that met it had at least every possible configuration.
 */
final class LinearizationSearch {
  private static final int CHECKPOINT_LEVELS = 8;
  private static final int MAX_STUCK = 16;
  // From this round on, a relaxed sweep is tried however far back it must start. Two rounds later
  // it
  // also goes past the stuck return, in case a violation that is easier to prove lies behind it.
  private static final int GLOBAL_ROUND = 3;

  private final IndexedOperations indexed;
  private final CompiledModel compiled;
  private final IndeterminateOperations indeterminate;
  private final FrontierExpander expander;
  private final int width;
  private final TreeMap<Integer, Frontier> checkpoints = new TreeMap<>();
  // The latest frontiers with exactly the possible configurations, with at least those, and with
  // some.
  private Frontier exact;
  private Frontier relaxed;
  private Frontier furthest;
  private int round;
  private @Nullable StuckPoint stuckPoint;

  /** The last frontier that a sweep reached, and whether it proved that none follows. */
  private record SweepResult(Frontier last, boolean refuted) {}

  /** A search that carries {@code width} configurations where nothing forces it to carry more. */
  LinearizationSearch(
      IndexedOperations indexed, CompiledModel compiled, BudgetGuard guard, int width) {

    this.indexed = indexed;
    this.compiled = compiled;
    this.width = width;
    indeterminate = new IndeterminateOperations(indexed, compiled);
    expander = new FrontierExpander(indexed, compiled, indeterminate, guard);
    exact = new Frontier(0, new int[0], 0, List.of(), false).restart(indexed, compiled.initial());
    relaxed = exact;
    furthest = exact;
  }

  /**
   * Goes on until it has a verdict, or until one return has taken more than {@code rounds} rounds.
   *
   * @return whether it has a verdict
   * @throws BudgetGuard.BudgetExceededException if the budget ends first
   */
  boolean run(int rounds) {
    while (stuckPoint == null && furthest.level() < indexed.levels()) {
      if (round > rounds) {
        return false;
      }
      int stuck = furthest.level();
      if (round == 0) {
        advance(furthest, indexed.levels());
        round = 1;
      } else if (!refute(stuck)) {
        advance(checkpointBefore(stuck), Math.min(indexed.levels(), stuck + CHECKPOINT_LEVELS));
        round = furthest.level() > stuck ? 0 : round + 1;
      }
    }
    return true;
  }

  /** Why there is no linearization, or null if there is one. */
  @Nullable StuckPoint stuckPoint() {
    return stuckPoint;
  }

  /** How many returns some configuration has passed. */
  int progress() {
    return furthest.level();
  }

  private void advance(Frontier from, int until) {
    SweepResult result = sweep(from, until, BeamSettings.of(width, round, false));
    if (result.refuted) {
      stuckPoint = stuckPointAt(result.last, true);
    }
  }

  /**
   * Tries to prove that nothing passes the return at level {@code stuck}, more cheaply than by an
   * exact sweep. It sweeps from a nearby checkpoint with the past forgotten, or from further back
   * with variants merged. Each allows all that is really possible and more, so if it meets a dead
   * end without dropping anything, the exact search would too.
   */
  private boolean refute(int stuck) {
    BeamSettings beam = BeamSettings.of(width, round, true);
    Object wildcard = compiled.wildcard();
    Frontier near = checkpointBefore(stuck);
    if (near.lossy()
        && wildcard != null
        && sweep(near.restart(indexed, wildcard), stuck + 1, beam).refuted) {
      stuckPoint = stuckPointAt(furthest, false);
      return true;
    }
    if (!indeterminate.isEmpty() && (round >= GLOBAL_ROUND || !near.lossy())) {
      Frontier from = exact.level() >= relaxed.level() ? exact : relaxed;
      SweepResult result =
          sweep(from, round > GLOBAL_ROUND + 1 ? indexed.levels() : stuck + 1, beam);
      relaxed = result.last;
      if (result.refuted) {
        stuckPoint = stuckPointAt(result.last.level() == stuck ? furthest : result.last, false);
      }
    }
    return stuckPoint != null;
  }

  /** The frontier to go back to in this round. It is never older than the last exact one. */
  private Frontier checkpointBefore(int level) {
    long distance = (long) CHECKPOINT_LEVELS << Math.min(2 * round - 2, 32);
    Map.Entry<Integer, Frontier> found =
        checkpoints.floorEntry((int) Math.max(-1, level - distance));
    return found == null || found.getKey() <= exact.level() ? exact : found.getValue();
  }

  /** Passes returns until it reaches level {@code until} or a dead end. */
  private SweepResult sweep(Frontier from, int until, BeamSettings beam) {

    Frontier at = from;
    while (at.level() < until) {
      Frontier next = expander.pass(at, beam);
      if (next.configurations().isEmpty() || (beam.relaxed() && next.lossy())) {
        return new SweepResult(at, !next.lossy());
      }
      at = next;
      if (!beam.relaxed()) {
        remember(at);
      }
    }
    return new SweepResult(at, false);
  }

  private void remember(Frontier frontier) {
    int level = frontier.level();
    if (level >= furthest.level()) {
      furthest = frontier;
    }
    if (!frontier.lossy() && level > exact.level()) {
      exact = frontier;
    }
    if (frontier.lossy() && level % CHECKPOINT_LEVELS == 0) {
      checkpoints.put(level, frontier);
      // The further back, the fewer are kept.
      checkpoints.remove(level - 4 * Integer.lowestOneBit(level));
    }
  }

  private StuckPoint stuckPointAt(Frontier frontier, boolean complete) {
    List<Configuration> all = frontier.configurations();
    List<Configuration> kept =
        all.stream().sorted(Configuration.LEAST_CONSTRAINED_FIRST).limit(MAX_STUCK).toList();
    return new StuckPoint(
        frontier.level(),
        kept.stream().map(Configuration::prefix).toList(),
        complete && all.size() <= MAX_STUCK);
  }
}
