package dev.beforehand.impl.locks;

import dev.beforehand.impl.step.StepFunction;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Changed copies of the immutable lists that states are made of. */
final class ImmutableLists {
  private ImmutableLists() {}

  /** The list with the item at its end. */
  static <T> List<T> append(List<T> list, T item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }

  /** The list with the item once, sorted, so that the order of arrival makes no new state. */
  static <T> List<T> insert(List<T> list, T item, Comparator<? super T> order) {
    return Stream.concat(list.stream(), Stream.of(item)).distinct().sorted(order).toList();
  }

  static <T> List<T> without(List<T> list, Predicate<? super T> unwanted) {
    return list.stream().filter(unwanted.negate()).toList();
  }

  /** The processes by name, as in "[P0, P2]". */
  static String names(Collection<Integer> processes) {
    return processes.stream().map(StepFunction::name).toList().toString();
  }
}
