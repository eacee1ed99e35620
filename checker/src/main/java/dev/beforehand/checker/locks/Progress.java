package dev.beforehand.checker.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Operation.Outcome;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.leases.StuckLock;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The property {@code progress}, Lamport's condition III: if every holder releases, every request
 * is granted. It can be judged only once the run has settled, or has gone without a fault or a
 * grant for as long as its end record allows. A lock that refuses everyone for ever violates it
 * too, and so does one that has lost a permit.
 */
public final class Progress extends BuiltInProperty {
  public Progress() {
    super(
        "progress",
        "Once the faults have healed and the clients have made their calls, no live process still waits, and the lock neither refuses everyone nor has lost a permit");
  }

  @Override
  public boolean isSafety() {
    return false;
  }

  @Override
  public boolean readsMessages(boolean timed) {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Ending ending = history.ending();
    if (ending.state() == Ending.State.CUT_SHORT) {
      return Finding.unknown("the history was cut short: it has a header but no end record");
    }
    Optional<Violation> stuck = StuckLock.find(analysis, name());
    if (stuck.isPresent()) {
      return Finding.violated(stuck.get());
    }
    for (LockLog lock : analysis.locks()) {
      Optional<Violation> lost = lostPermit(analysis, lock);
      if (lost.isPresent()) {
        return Finding.violated(lost.get());
      }
      for (Hold hold : lock.holds()) {
        if (hold.isOpen()) {
          return Finding.unknown(
              "the history ends while %s still holds %s"
                  .formatted(Phrases.who(history, hold.grant()), lock.name()));
        }
      }
    }
    List<Operation> waiting =
        analysis.operations().stream()
            .filter(call -> call.outcome() == Outcome.OPEN && !call.f().equals(Event.RELEASE))
            .toList();
    if (ending.state() == Ending.State.UNSETTLED) {
      waiting = waitingPastTimeout(analysis, waiting);
      if (waiting.isEmpty()) {
        return Finding.unknown("the history ends before the run had settled");
      }
    }
    if (!waiting.isEmpty()) {
      return Finding.violated(violation(analysis, waiting));
    }
    Optional<Violation> refusal = endlessRefusal(analysis);
    if (refusal.isPresent()) {
      return Finding.violated(refusal.get());
    }
    boolean served =
        analysis.locks().isEmpty()
            ? analysis.operations().stream().anyMatch(Operation::isOk)
            : analysis.hasGrant();
    return served ? Finding.holds() : Finding.untested("no request was ever granted");
  }

  /**
   * A run that ends with a patience while clients hold permits has tried to take them all. One is
   * lost if a further client then waits for ever, or was refused. A crash may rightly cost one.
   */
  private Optional<Violation> lostPermit(Analysis analysis, LockLog lock) {
    History history = analysis.history();
    List<Hold> held = lock.holds().stream().filter(Hold::isOpen).toList();
    if (history.ending().patience() == null
        || held.isEmpty()
        || held.size() >= lock.permits()
        || !held.stream().allMatch(lock::takesPermit)
        || analysis.operations().stream().anyMatch(call -> call.outcome() == Outcome.CRASHED)
        || lock.holds().stream().anyMatch(Hold::crashed)) {
      return Optional.empty();
    }
    boolean settled = history.ending().state() == Ending.State.SETTLED;
    Operation last =
        lock.requests().stream().max(Comparator.comparingInt(Operation::invoke)).orElseThrow();
    List<Operation> open =
        lock.requests().stream().filter(call -> call.outcome() == Outcome.OPEN).toList();
    boolean waits =
        open.equals(List.of(last)) && (settled || !waitingPastTimeout(analysis, open).isEmpty());
    boolean refused = settled && open.isEmpty() && last.outcome() == Outcome.FAIL;
    if (!(waits || refused) || (lock.readWrite() && last.mode(history) != LockMode.SHARED)) {
      return Optional.empty();
    }
    String summary =
        "a permit is lost: only %d of the %d permits of %s %s held, yet %s %s"
            .formatted(
                held.size(),
                lock.permits(),
                lock.name(),
                held.size() == 1 ? "is" : "are",
                Phrases.who(history, last.invoke()),
                waits ? "waits for ever" : "is refused again and again");
    List<Integer> culprits =
        Stream.concat(held.stream().map(Hold::grant), Stream.of(waits ? last.invoke() : last.end()))
            .sorted()
            .toList();
    return Optional.of(new Violation(name(), summary, new Witness.Events(culprits)));
  }

  /**
   * A settled end with a patience says that for that long, clients asked one at a time with nothing
   * else going on. Progress is violated if all were refused.
   */
  private Optional<Violation> endlessRefusal(Analysis analysis) {
    History history = analysis.history();
    Long end = history.ending().time();
    Long patience = history.ending().patience();
    if (end == null || patience == null) {
      return Optional.empty();
    }
    boolean isLock = !analysis.locks().isEmpty();
    Map<Integer, Integer> lastRefusals = new TreeMap<>();
    int lastServed = History.NONE;
    for (Operation call : analysis.operations()) {
      boolean request = !isLock || call.f().equals(Event.ACQUIRE);
      if (request && call.isOk()) {
        if (history.time(call.end()) >= end - patience) {
          return Optional.empty();
        }
        lastServed = Math.max(lastServed, call.end());
      } else if (request
          && (call.outcome() == Outcome.FAIL || (!isLock && call.outcome() == Outcome.INFO))
          && history.time(call.invoke()) >= end - patience) {
        lastRefusals.put(history.process(call.invoke()), call.end());
      }
    }
    if (lastRefusals.isEmpty()) {
      return Optional.empty();
    }
    String summary =
        isLock
            ? "the lock refuses everyone for ever: nobody holds it, yet each client that asked alone was refused"
            : "the service refuses everyone for ever: no call succeeded, even when its client called alone";
    List<Integer> culprits =
        Stream.concat(Stream.of(lastServed), lastRefusals.values().stream())
            .filter(event -> event != History.NONE)
            .sorted()
            .toList();
    return Optional.of(new Violation(name(), summary, new Witness.Events(culprits)));
  }

  /**
   * The calls that waited for the whole of the run's patience, with no fault and no grant to
   * anyone.
   */
  private static List<Operation> waitingPastTimeout(Analysis analysis, List<Operation> waiting) {
    History history = analysis.history();
    Long end = history.ending().time();
    Long patience = history.ending().patience();
    if (end == null || patience == null) {
      return List.of();
    }
    LongStream faults =
        history.faults().stream()
            .flatMap(placed -> Stream.of(placed.fault().time(), placed.fault().until()))
            .filter(Objects::nonNull)
            .mapToLong(Long::longValue);
    LongStream grants =
        analysis.operations().stream()
            .filter(call -> call.isOk() && !call.f().equals(Event.RENEW))
            .mapToLong(call -> history.time(call.end()));
    long quietSince = LongStream.concat(faults, grants).max().orElse(Long.MIN_VALUE);
    return waiting.stream()
        .filter(call -> history.time(call.invoke()) != History.ABSENT)
        .filter(call -> Math.max(quietSince, history.time(call.invoke())) <= end - patience)
        .toList();
  }

  private Violation violation(Analysis analysis, List<Operation> waiting) {
    History history = analysis.history();
    List<Witness.Wait> waits = new WaitDiagnosis(analysis).waits(waiting);
    Witness.Wait first = waits.get(0);
    Long patience = history.ending().patience();
    String fate =
        history.ending().state() == Ending.State.SETTLED || patience == null
            ? "waits for ever"
            : "still waits after " + Durations.format(patience) + " without a fault or a grant";
    String reason =
        first.kind() == Witness.WaitKind.CYCLE ? deadlock(history, waits) : first.reason();
    String summary = Phrases.who(history, first.request()) + " " + fate + ": " + reason;
    return new Violation(name(), summary, new Witness.Waiting(waits));
  }

  /**
   * Names the cycle by its callers, and says where one holds up another by way of a third's vote.
   */
  private static String deadlock(History history, List<Witness.Wait> waits) {
    List<Witness.Wait> cycle =
        waits.stream().filter(wait -> wait.kind() == Witness.WaitKind.CYCLE).toList();
    List<String> links = new ArrayList<>();
    for (int i = 0; i < cycle.size(); i++) {
      Witness.Wait wait = cycle.get(i);
      String other = Phrases.process(requireNonNull(wait.waitsFor()));
      String next = Phrases.who(history, cycle.get((i + 1) % cycle.size()).request());
      String caller = Phrases.who(history, wait.request());
      links.add(
          other.equals(next)
              ? caller + " waits for " + other
              : "%s waits for %s %s, which went to %s"
                  .formatted(
                      caller,
                      other.equals(caller) ? "its own" : other + "'s",
                      Phrases.message(history, wait.cause()),
                      next));
    }
    return "a deadlock, a cycle in which " + String.join(", and ", links);
  }
}
