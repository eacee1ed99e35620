package dev.beforehand.explore.system;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fencing tokens or the global clock's stamps that were given out in a run. No two may be
 * equal, and one that was asked for after another was returned must be larger.
 */
record IssuedNumbers(int id, IssuedNumbers.Key key) {
  /**
   * The contents.
   *
   * @param floors for each waiting process, the largest number at the time of its request
   */
  record Key(Set<Long> issued, List<Long> floors) {
    static Key empty(int nodes) {
      return new Key(Set.of(), Collections.nCopies(nodes, Long.MIN_VALUE));
    }

    Key asked(int process) {
      return withFloor(issued, process, issued.stream().reduce(Long.MIN_VALUE, Math::max));
    }

    boolean allows(int process, long number) {
      return !issued.contains(number) && number >= floors.get(process);
    }

    /** After the process's request has ended, with a number or without. */
    Key ended(int process, @Nullable Long number) {
      Set<Long> all = new HashSet<>(issued);
      if (number != null) {
        all.add(number);
      }
      return withFloor(all, process, Long.MIN_VALUE);
    }

    private Key withFloor(Set<Long> all, int process, long floor) {
      List<Long> changed = new ArrayList<>(floors);
      changed.set(process, floor);
      return new Key(all, changed);
    }
  }
}
