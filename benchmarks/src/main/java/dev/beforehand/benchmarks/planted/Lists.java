package dev.beforehand.benchmarks.planted;

import java.util.ArrayList;
import java.util.List;

/** Changed copies of lists, for states that must not change in place. */
final class Lists {
  private Lists() {}

  static <T> List<T> plus(List<T> list, T last) {
    List<T> copy = new ArrayList<>(list);
    copy.add(last);
    return List.copyOf(copy);
  }

  static <T> List<T> minus(List<T> list, T element) {
    return list.stream().filter(any -> !any.equals(element)).toList();
  }

  static <T> List<T> rest(List<T> list) {
    return List.copyOf(list.subList(1, list.size()));
  }

  static <T> List<T> with(List<T> list, int index, T element) {
    List<T> copy = new ArrayList<>(list);
    copy.set(index, element);
    return List.copyOf(copy);
  }
}
