package dev.beforehand.faults.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EventQueueTest {

  /** The twin is a list in the order of adding, which is searched for its earliest move. */
  @Property(tries = 50, seed = "1")
  void movesComeByTimeAndThenInTheOrderOfAdding(@ForAll long seed) {
    Random random = new Random(seed);
    EventQueue queue = new EventQueue();
    List<PendingMove> all = new ArrayList<>();
    List<PendingMove> held = new ArrayList<>();
    for (int step = 0; step < 400; step++) {
      PendingMove first =
          all.stream()
              .filter(move -> !held.contains(move))
              .min(Comparator.comparingLong(move -> move.time))
              .orElse(null);
      assertThat(queue.peek()).isSameAs(first);
      int choice = first == null ? 9 : random.nextInt(10);
      if (choice == 0) {
        all.remove(queue.take());
      } else if (choice == 1) {
        queue.postpone(queue.take(), random.nextInt(20));
      } else if (choice == 2) {
        queue.hold(queue.take());
        held.add(first);
      } else if (choice == 3 && !held.isEmpty()) {
        queue.resume(held.remove(random.nextInt(held.size())), random.nextInt(20));
      } else if (choice < 6) {
        all.remove(random.nextInt(all.size())).cancel();
      } else {
        all.add(queue.schedule(Kind.LOCAL, 0, 0, random.nextInt(20)));
      }
    }
    assertThat(queue.select(any -> true)).isEqualTo(all);
  }
}
