package dev.beforehand.checker.linear;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a linearization of one key, return by return.
 *
 * <p>It carries only a few of the possible orders, which is enough for most of most histories.
 * Where they all end, it goes back further and further with more and more of them, until one
 * passes, or until a search that dropped none ends there too. It keeps only the frontier and a few
 * checkpoints, whose orders share one trail of the updates so far. Not thread-safe.
 */
final class Search {
  private static final int CHECKPOINT_LEVELS = 8;
  private static final int MAX_WAYS = 16;
  // From this round on, a lenient search starts at the beginning, and from the next but one it
  // also goes past the hard return, in case a plain violation lies behind it.
  private static final int GLOBAL_ROUND = 3;

  private final Track track;
  private final Machine machine;
  private final Spares spares;
  private final Stepper stepper;
  private final int width;
  private final TreeMap<Integer, Frontier> checkpoints = new TreeMap<>();
  // The latest frontiers with exactly the possible orders, with at least those, and with some.
  private Frontier exact;
  private Frontier lenient;
  private Frontier furthest;
  private int round;
  private @Nullable Impasse impasse;

  /** The last frontier that a run reached, and whether it proved that none follows. */
  private record Run(Frontier last, boolean refuted) {}

  /** A search that carries {@code width} orders where nothing forces it to carry more. */
  Search(Track track, Machine machine, int actions, Meter meter, int width) {
    this.track = track;
    this.machine = machine;
    this.width = width;
    spares = new Spares(track, machine, actions);
    stepper = new Stepper(track, machine, spares, actions, meter);
    exact = Frontier.start(track, machine);
    lenient = exact;
    furthest = exact;
  }

  /**
   * Goes on until it has a verdict, or until one return has taken more than {@code rounds} rounds.
   *
   * @return whether it has a verdict
   * @throws Meter.Spent if the budget ends first
   */
  boolean run(int rounds) {
    while (impasse == null && furthest.level() < track.levels()) {
      if (round > rounds) {
        return false;
      }
      int hard = furthest.level();
      if (round == 0) {
        advance(furthest, track.levels());
        round = 1;
      } else if (!refute(hard)) {
        advance(checkpointBefore(hard), Math.min(track.levels(), hard + CHECKPOINT_LEVELS));
        round = furthest.level() > hard ? 0 : round + 1;
      }
    }
    return true;
  }

  /** Why there is no linearization, or null if there is one. */
  @Nullable Impasse impasse() {
    return impasse;
  }

  /** How many returns some order has passed. */
  int progress() {
    return furthest.level();
  }

  private void advance(Frontier from, int until) {
    Run run = sweep(from, until, Effort.of(width, round, false));
    if (run.refuted) {
      impasse = impasseAt(run.last, true);
    }
  }

  private boolean refute(int hard) {
    Effort effort = Effort.of(width, round, true);
    Object wildcard = machine.wildcard();
    Frontier near = checkpointBefore(hard);
    if (near.lossy() && wildcard != null) {
      if (sweep(near.forgetting(track, wildcard), hard + 1, effort).refuted) {
        impasse = impasseAt(furthest, false);
        return true;
      }
    }
    if (!spares.isEmpty() && (round >= GLOBAL_ROUND || !near.lossy())) {
      Frontier from = exact.level() >= lenient.level() ? exact : lenient;
      Run run = sweep(from, round > GLOBAL_ROUND + 1 ? track.levels() : hard + 1, effort);
      lenient = run.last;
      if (run.refuted) {
        impasse = impasseAt(run.last.level() == hard ? furthest : run.last, false);
      }
    }
    return impasse != null;
  }

  private Frontier checkpointBefore(int level) {
    long distance = (long) CHECKPOINT_LEVELS << Math.min(2 * round - 2, 32);
    Map.Entry<Integer, Frontier> found =
        checkpoints.floorEntry((int) Math.max(-1, level - distance));
    return found == null || found.getKey() <= exact.level() ? exact : found.getValue();
  }

  private Run sweep(Frontier from, int until, Effort effort) {
    stepper.use(effort);
    Frontier at = from;
    while (at.level() < until) {
      Frontier next = stepper.pass(at);
      if (next.orders().isEmpty() || (effort.lenient() && next.lossy())) {
        return new Run(at, !next.lossy());
      }
      at = next;
      if (!effort.lenient()) {
        remember(at);
      }
    }
    return new Run(at, false);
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

  private Impasse impasseAt(Frontier frontier, boolean complete) {
    List<Impasse.Way> ways =
        frontier.orders().stream()
            .sorted(Order.BY_PROMISE)
            .limit(MAX_WAYS)
            .map(order -> new Impasse.Way(order.trail, options(frontier, order)))
            .toList();
    return new Impasse(frontier.level(), ways, complete && frontier.orders().size() <= MAX_WAYS);
  }

  /** The updates that the order could still take at this return, the latest call first. */
  private List<Integer> options(Frontier frontier, Order order) {
    int level = frontier.level();
    BitSet taken = new BitSet();
    for (Trail step = order.trail; step != null; step = step.before) {
      taken.set(step.op);
    }
    List<Integer> options = new ArrayList<>();
    for (int op = track.called.length - 1; op >= 0; op--) {
      if (track.called[op] <= level
          && track.returned[op] > level
          && !taken.get(op)
          && machine.effect(track.action[op]) != Machine.Effect.READ) {
        options.add(op);
      }
    }
    return options;
  }
}
