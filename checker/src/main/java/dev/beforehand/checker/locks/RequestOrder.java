package dev.beforehand.checker.locks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Operation.Outcome;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.RealTimeOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code order}, Lamport's condition II: if one request for a lock happened before
 * another, it is granted first. Two shared requests may be granted in either order.
 */
public final class RequestOrder extends BuiltInProperty {
  public RequestOrder() {
    super(
        "order",
        "A request that happened before another is granted before it",
        Event.ACQUIRE,
        Event.RELEASE);
  }

  @Override
  public Finding check(Analysis analysis) {
    if (!analysis.hasGrant()) {
      return NO_GRANT;
    }
    if (!analysis.history().hasMessages()) {
      return Finding.untested(
          "without messages, no process's request is known to follow another's");
    }
    FindingBuilder findings = new FindingBuilder();
    for (LockLog lock : analysis.locks()) {
      if (lock.isSemaphore() && lock.permits() > 1) {
        findings.doubt(
            lock.name() + " has several permits, so its grants may rightly arrive in any order");
      } else {
        new OvertakingSearch(analysis, lock, findings).run();
      }
    }
    return findings.build();
  }

  /**
   * One process's requests of one mode whose grants are compared in one way, in real time or
   * causally, in order. Their grants are in that order too, so the last of them that happened
   * before another request decides for all.
   */
  private static final class ProcessRequests {
    final int process;
    final boolean timed;
    final boolean shared;
    private final List<Operation> requests = new ArrayList<>();
    private final IntArrayList positions = new IntArrayList();
    private int lastCount;

    ProcessRequests(int process, boolean timed, boolean shared) {
      this.shared = shared;
      this.process = process;
      this.timed = timed;
    }

    void add(Operation request, int position) {
      requests.add(request);
      positions.add(position);
    }

    /** The last request among the first {@code events} of the process. */
    @Nullable Operation lastAmong(int events) {
      // Successive questions are close together, so most have the answer of the one before.
      if ((lastCount > 0 && positions.getInt(lastCount - 1) >= events)
          || (lastCount < positions.size() && positions.getInt(lastCount) < events)) {
        int found = Arrays.binarySearch(positions.elements(), 0, positions.size(), events);
        lastCount = found >= 0 ? found : -found - 1;
      }
      return lastCount == 0 ? null : requests.get(lastCount - 1);
    }
  }

  /** Finds the requests for one lock that were granted ahead of one that happened before them. */
  private final class OvertakingSearch {
    private final Analysis analysis;
    private final History history;
    private final CausalGraph graph;
    private final LockLog lock;
    private final FindingBuilder findings;
    // The holds that a crash may have ended in the lost part of a history that was cut short.
    private final Set<Operation> maybeCrashed = new HashSet<>();

    OvertakingSearch(Analysis analysis, LockLog lock, FindingBuilder findings) {
      this.analysis = analysis;
      this.history = analysis.history();
      this.graph = analysis.graph();
      this.lock = lock;
      this.findings = findings;
    }

    void run() {
      List<ProcessRequests> byProcess = byProcess();
      for (Operation later : lock.requests()) {
        if (later.isOk()) {
          boolean shared = isShared(later);
          for (ProcessRequests requests : byProcess) {
            Operation earlier = requests.lastAmong(graph.known(later.invoke(), requests.process));
            if (earlier != null
                && !(shared && requests.shared)
                && isOvertaken(earlier, later, requests.timed)) {
              findings.violation(() -> violation(earlier, later));
              break;
            }
          }
        }
      }
    }

    private List<ProcessRequests> byProcess() {
      Set<Operation> endedByCrash = new HashSet<>();
      lock.holds().stream().filter(Hold::crashed).forEach(hold -> endedByCrash.add(hold.request()));
      if (history.ending().state() == Ending.State.CUT_SHORT && !analysis.isTimed()) {
        lock.holds().stream()
            .filter(Hold::isOpen)
            .forEach(hold -> maybeCrashed.add(hold.request()));
        endedByCrash.addAll(maybeCrashed);
      }
      Map<Integer, ProcessRequests> byProcess = new TreeMap<>();
      for (Operation request : lock.requests()) {
        if (request.isOk() || request.outcome() == Outcome.OPEN) {
          int process = history.process(request.invoke());
          boolean timed = analysis.isTimed() || endedByCrash.contains(request);
          boolean shared = isShared(request);
          byProcess
              .computeIfAbsent(
                  4 * process + (shared ? 2 : 0) + (timed ? 1 : 0),
                  any -> new ProcessRequests(process, timed, shared))
              .add(request, graph.position(request.invoke()));
        }
      }
      return List.copyOf(byProcess.values());
    }

    private boolean isShared(Operation request) {
      return lock.readWrite() && request.mode(history) == LockMode.SHARED;
    }

    private boolean isOvertaken(Operation earlier, Operation later, boolean timed) {
      if (!earlier.isOk()) {
        if (history.ending().state() != Ending.State.CUT_SHORT) {
          return true;
        }
        findings.doubt(
            "the history was cut short, and the end of a request may be in the lost part");
        return false;
      }
      if (graph.happenedBefore(earlier.end(), later.end())) {
        return false;
      }
      if (!timed || graph.happenedBefore(later.end(), earlier.end())) {
        return true;
      }
      if (maybeCrashed.contains(earlier)) {
        findings.doubt("the history was cut short, and the end of a hold may be in the lost part");
      }
      Optional<RealTimeOrder> time = analysis.realTime();
      if (time.isEmpty()) {
        findings.doubt(
            "some grants must be compared in real time, which this history does not give");
        return false;
      }
      return time.get().at(later.end()) < time.get().at(earlier.end());
    }

    private Violation violation(Operation earlier, Operation later) {
      String first = Phrases.who(history, earlier.invoke());
      String second = Phrases.who(history, later.invoke());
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
