package dev.beforehand.explore.process;

import dev.beforehand.explore.process.LocalTransition.Branch;
import dev.beforehand.explore.process.LocalTransition.TimerSetting;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Thins out the random draws of a step that change nothing but the lengths of its timers. */
public final class TimerJitter {
  private TimerJitter() {}

  /**
   * Of branches that are otherwise alike, those with the extreme lengths, and one for each tick.
   */
  public static List<Branch> thinned(List<Branch> branches, long tick) {
    Collection<List<Branch>> groups =
        branches.stream().collect(Collectors.groupingBy(TimerJitter::withoutLengths)).values();
    Set<List<Integer>> kept = new HashSet<>();
    for (List<Branch> alike : groups) {
      Set<List<Long>> ticks = new HashSet<>();
      for (Branch branch : alike) {
        if (ticks.add(timers(branch).stream().map(timer -> timer.nanos() / tick).toList())) {
          kept.add(branch.draws());
        }
      }
      for (int i = 0; i < timers(alike.get(0)).size(); i++) {
        int place = i;
        Comparator<Branch> byLength =
            Comparator.comparingLong(branch -> timers(branch).get(place).nanos());
        kept.add(Collections.min(alike, byLength).draws());
        kept.add(Collections.max(alike, byLength).draws());
      }
    }
    return branches.stream().filter(branch -> kept.contains(branch.draws())).toList();
  }

  private static List<Object> withoutLengths(Branch branch) {
    return List.of(
        branch.transition().withoutTimers(),
        timers(branch).stream().map(TimerSetting::timer).toList());
  }

  private static List<TimerSetting> timers(Branch branch) {
    return branch.transition().timers();
  }
}
