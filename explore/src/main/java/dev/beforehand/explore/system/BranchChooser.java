package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.LocalTransition.Branch;
import dev.beforehand.explore.process.LocalTransition.Branches;
import dev.beforehand.explore.process.TimerJitter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks one branch at each step of a move that draws random numbers. The move is made again and
 * again, until every combination has been picked. Only the start has more than one step. It is for
 * one thread at a time.
 */
final class BranchChooser {
  /** The most combinations of one move. */
  private static final int MAX_COMBINATIONS = 1 << 14;

  private final @Nullable DiscreteTime time;
  private final IdentityHashMap<List<Branch>, List<Branch>> tried = new IdentityHashMap<>();
  // For each step that draws, which branch it takes, and how many it has.
  private final List<Integer> picks = new ArrayList<>();
  private final List<Integer> counts = new ArrayList<>();
  private final List<Integer> draws = new ArrayList<>();
  private @Nullable List<Integer> given;
  private int combinations;

  BranchChooser(@Nullable DiscreteTime time) {
    this.time = time;
  }

  /** From now on takes only the branches that draw these numbers. */
  void follow(List<Integer> numbers) {
    given = numbers;
  }

  /** The transition that the next step of the move takes. */
  LocalTransition pick(Branches all) {
    List<Branch> branches = wanted(all);
    if (counts.size() == picks.size()) {
      picks.add(0);
    }
    Branch branch = branches.get(picks.get(counts.size()));
    counts.add(branches.size());
    draws.addAll(branch.draws());
    return branch.transition();
  }

  private List<Branch> wanted(Branches branches) {
    List<Branch> all = branches.all();
    List<Integer> numbers = given;
    if (numbers != null) {
      return all.stream().filter(branch -> drawsNext(branch, numbers)).toList();
    }
    if (time == null || branches.untimed().size() == all.size()) {
      return branches.untimed();
    }
    long tick = time.tick;
    return tried.computeIfAbsent(all, any -> TimerJitter.thinned(all, tick));
  }

  private boolean drawsNext(Branch branch, List<Integer> numbers) {
    int end = draws.size() + branch.draws().size();
    return end <= numbers.size() && numbers.subList(draws.size(), end).equals(branch.draws());
  }

  /** What the move has drawn so far. */
  List<Integer> draws() {
    return List.copyOf(draws);
  }

  /** Whether the current combination is the last that is tried, however many are left. */
  boolean isAtLimit() {
    return combinations == MAX_COMBINATIONS;
  }

  /**
   * Goes to the next combination, and says whether there is one. If not, the next move may come.
   */
  boolean advance() {
    if (picks.isEmpty()) {
      return false;
    }
    int last = isAtLimit() ? -1 : counts.size() - 1;
    while (last >= 0 && picks.get(last) + 1 == counts.get(last)) {
      last--;
    }
    picks.subList(last + 1, picks.size()).clear();
    counts.clear();
    draws.clear();
    if (last < 0) {
      combinations = 0;
      return false;
    }
    picks.set(last, picks.get(last) + 1);
    combinations++;
    return true;
  }
}
