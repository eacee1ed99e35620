package dev.beforehand.checker.locks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Finds k elements of a partial order of which no two are ordered. By Dilworth's theorem there are
 * none if k - 1 chains cover the order, so it merges k chains into k - 1 until that fails or no
 * more are left. This is the algorithm of Tomlinson and Garg, "Monitoring functions on global
 * states of distributed programs" (1997). For c chains at first, it takes O(c k n) comparisons.
 */
final class Antichains<T> {
  private final BiPredicate<T, T> precedes;
  private final List<Deque<T>> inputs;
  // The inputs form a tree. The edge from an input to its parent has an output chain, whose last
  // element precedes the heads of both. The root is its own parent, and its output is not used.
  private final int[] parents;
  private final List<Deque<T>> outputs = new ArrayList<>();

  private Antichains(List<Deque<T>> inputs, BiPredicate<T, T> precedes) {
    this.precedes = precedes;
    this.inputs = inputs;
    this.parents = new int[inputs.size()];
    inputs.forEach(input -> outputs.add(new ArrayDeque<>()));
  }

  /**
   * An antichain of this size, which is 2 or more, or an empty list if there is none.
   *
   * @param sorted the elements, of which none precedes one that stands before it
   */
  static <T> List<T> find(List<T> sorted, int size, BiPredicate<T, T> precedes) {
    List<Deque<T>> chains = new ArrayList<>();
    for (T element : sorted) {
      Deque<T> chain =
          chains.stream()
              .filter(any -> precedes.test(any.getLast(), element))
              .findFirst()
              .orElseGet(ArrayDeque::new);
      if (chain.isEmpty()) {
        chains.add(chain);
      }
      chain.add(element);
    }
    while (chains.size() >= size) {
      chains.sort(Comparator.comparingInt(Deque::size));
      List<Deque<T>> shortest = chains.subList(0, size);
      Antichains<T> merge = new Antichains<>(List.copyOf(shortest), precedes);
      List<Deque<T>> merged = merge.merged();
      if (merged.isEmpty()) {
        return shortest.stream().map(Deque::getFirst).toList();
      }
      shortest.clear();
      chains.addAll(merged);
    }
    return List.of();
  }

  /** The inputs as one chain fewer, or none if the heads that are left form an antichain. */
  private List<Deque<T>> merged() {
    Set<Integer> changed = new LinkedHashSet<>(IntStream.range(0, inputs.size()).boxed().toList());
    while (!changed.isEmpty()) {
      int one = changed.iterator().next();
      changed.remove(one);
      for (int other = 0; other < inputs.size() && !changed.contains(one); other++) {
        int lower = isBelow(one, other) ? one : isBelow(other, one) ? other : -1;
        if (lower >= 0) {
          moveHead(lower, lower == one ? other : one);
          if (inputs.get(lower).isEmpty()) {
            return withRests(lower);
          }
          changed.add(lower);
        }
      }
    }
    return List.of();
  }

  private boolean isBelow(int one, int other) {
    return one != other && precedes.test(inputs.get(one).getFirst(), inputs.get(other).getFirst());
  }

  /** Moves a head to the first output on the way to the input whose head it precedes. */
  private void moveHead(int lower, int higher) {
    makeRoot(higher);
    outputs.get(lower).add(inputs.get(lower).remove());
    parents[lower] = higher;
  }

  /** The outputs, each with the rest of its input, once this input is used up. */
  private List<Deque<T>> withRests(int empty) {
    makeRoot(empty);
    List<Deque<T>> chains = new ArrayList<>();
    for (int input = 0; input < inputs.size(); input++) {
      if (input != empty) {
        outputs.get(input).addAll(inputs.get(input));
        chains.add(outputs.get(input));
      }
    }
    return chains;
  }

  private void makeRoot(int root) {
    int child = root;
    int input = parents[root];
    Deque<T> output = outputs.get(root);
    parents[root] = root;
    while (input != child) {
      int next = parents[input];
      parents[input] = child;
      output = outputs.set(input, output);
      child = input;
      input = next;
    }
  }
}
