package dev.beforehand.impl.locks;

import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Changed copies of the immutable lists that states are made of. */
final class ImmutableLists {
  private ImmutableLists() {}

  /** The list with the item at its end. */
  static <T> List<T> append(List<T> list, T item) {
    return edited(list, copy -> copy.add(item));
  }

  /** The sorted list with the item once. Sorting keeps the order of arrival out of a state. */
  static <T> List<T> insert(List<T> list, T item, Comparator<? super T> order) {
    int found = Collections.binarySearch(list, item, order);
    return found >= 0 ? list : edited(list, copy -> copy.add(-found - 1, item));
  }

  static <T> List<T> without(List<T> list, Predicate<? super T> unwanted) {
    List<T> rest = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      if (!unwanted.test(list.get(i))) {
        rest.add(list.get(i));
      }
    }
    return rest.size() == list.size() ? list : List.copyOf(rest);
  }

  static <T> List<T> edited(List<T> list, Consumer<List<T>> edit) {
    List<T> copy = new ArrayList<>(list);
    edit.accept(copy);
    return List.copyOf(copy);
  }

  /** The processes by name, as in "[P0, P2]". */
  static String names(Collection<Integer> processes) {
    return processes.stream().map(StepFunction::name).toList().toString();
  }
}
