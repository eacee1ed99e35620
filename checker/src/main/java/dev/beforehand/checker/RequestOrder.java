package dev.beforehand.checker;

import dev.beforehand.checker.Operation.Outcome;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lamport's condition II: requests are granted in the order in which they were made. */
final class RequestOrder implements Property {
  @Override
  public String name() {
    return "order";
  }

  @Override
  public String description() {
    return "A request that happened before another is granted before it";
  }

  @Override
  public Finding check(Analysis analysis) {
    if (!analysis.hasGrant()) {
      return Finding.unknown(Exclusion.NO_GRANT);
    }
    if (!analysis.history().hasMessages()) {
      return Finding.unknown("without messages, no process's request is known to follow another's");
    }
    Tally tally = new Tally();
    analysis.locks().forEach(lock -> new Check(analysis, lock, tally).run());
    return tally.finding();
  }

  /**
   * One process's requests of one class, in order. Their grants are in that order too, so the last
   * of them that happened before another request decides for all.
   */
  private record Queue(int process, boolean timed, List<Operation> requests) {}

  private final class Check {
    private final Analysis analysis;
    private final History history;
    private final CausalGraph graph;
    private final LockLog lock;
    private final Tally tally;
    // The holds that a crash may have ended in the lost part of a history that was cut short.
    private final Set<Operation> maybeCrashed = new HashSet<>();

    Check(Analysis analysis, LockLog lock, Tally tally) {
      this.analysis = analysis;
      this.history = analysis.history();
      this.graph = analysis.graph();
      this.lock = lock;
      this.tally = tally;
    }

    void run() {
      Collection<Queue> queues = queues();
      for (Operation later : lock.requests()) {
        if (later.isOk()) {
          for (Queue queue : queues) {
            Operation earlier = lastBefore(queue, later);
            if (earlier != null && isOvertaken(earlier, later, queue.timed())) {
              tally.violation(() -> violation(earlier, later));
              break;
            }
          }
        }
      }
    }

    private Collection<Queue> queues() {
      Set<Operation> endedByCrash = new HashSet<>();
      lock.holds().stream().filter(Hold::crashed).forEach(hold -> endedByCrash.add(hold.request()));
      if (history.ending().state() == Ending.State.CUT_SHORT && !analysis.isTimed()) {
        lock.holds().stream()
            .filter(Hold::isOpen)
            .forEach(hold -> maybeCrashed.add(hold.request()));
        endedByCrash.addAll(maybeCrashed);
      }
      Map<Integer, Queue> queues = new TreeMap<>();
      for (Operation request : lock.requests()) {
        if (request.isOk() || request.outcome() == Outcome.OPEN) {
          int process = history.process(request.invoke());
          boolean timed = analysis.isTimed() || endedByCrash.contains(request);
          queues
              .computeIfAbsent(
                  2 * process + (timed ? 1 : 0),
                  any -> new Queue(process, timed, new ArrayList<>()))
              .requests()
              .add(request);
        }
      }
      return queues.values();
    }

    private @Nullable Operation lastBefore(Queue queue, Operation later) {
      int known = graph.known(later.invoke(), queue.process());
      int low = 0;
      int high = queue.requests().size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (graph.position(queue.requests().get(middle).invoke()) < known) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low == 0 ? null : queue.requests().get(low - 1);
    }

    private boolean isOvertaken(Operation earlier, Operation later, boolean timed) {
      if (!earlier.isOk()) {
        if (history.ending().state() != Ending.State.CUT_SHORT) {
          return true;
        }
        tally.doubt("the history was cut short, and the end of a request may be in the lost part");
        return false;
      }
      if (graph.happenedBefore(earlier.end(), later.end())) {
        return false;
      }
      if (!timed || graph.happenedBefore(later.end(), earlier.end())) {
        return true;
      }
      if (maybeCrashed.contains(earlier)) {
        tally.doubt("the history was cut short, and the end of a hold may be in the lost part");
      }
      Optional<RealTime> time = analysis.realTime();
      if (time.isEmpty()) {
        tally.doubt("some grants must be compared in real time, which this history does not give");
        return false;
      }
      return time.get().at(later.end()) < time.get().at(earlier.end());
    }

    private Violation violation(Operation earlier, Operation later) {
      String first = history.processName(earlier.invoke());
      String second = history.processName(later.invoke());
      String outcome =
          earlier.isOk()
              ? "%s's grant did not wait for %s's".formatted(second, first)
              : "%s was granted it while %s still waited".formatted(second, first);
      return new Violation(
          name(),
          "%s's request for %s happened before %s's, but %s"
              .formatted(first, lock.name(), second, outcome),
          new Witness.Overtaking(earlier, later, graph.path(earlier.invoke(), later.invoke())));
    }
  }
}
