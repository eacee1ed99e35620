package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.checker.locks.FencingTokens;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.IndependentKeys;
import dev.beforehand.histories.JepsenClients;
import dev.beforehand.histories.RealTimeOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lists the readings that the format's own fields leave open, and that could change a finding. */
final class OtherReadings {
  /** What the property gives under each, by a clause that follows "if" and says what settles it. */
  final Map<String, Supplier<Finding>> readings = new LinkedHashMap<>();

  private final Analysis analysis;
  private final History history;
  private final Property property;
  private final Finding finding;
  // The option that has the history judged as it was read.
  private final String asRead;

  OtherReadings(Analysis analysis, Property property, Finding finding, PropertyChoice choice) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.property = property;
    this.finding = finding;
    asRead = property instanceof Linearizable ? "--model" : "--properties " + property.name();
    boolean violated = finding.verdict() == Verdict.VIOLATED;
    boolean ofLock = property.judges(Event.ACQUIRE) && !analysis.locks().isEmpty();
    boolean guessed =
        property instanceof Linearizable linearizable
            ? linearizable.guessesModel(history)
            : choice != PropertyChoice.CALLER
                && (property instanceof MutualExclusion || property instanceof FencingTokens);
    // With a model named, Jepsen's file is judged as Knossos judges it.
    if (analysis.usedRealTime()
        && (guessed || !history.isFromJepsen() || !(property instanceof Linearizable))) {
      for (RealTimeOrder order :
          analysis.realTime().map(RealTimeOrder::alternatives).orElse(List.of())) {
        String advice = RealTimeOrder.advice(history);
        readings.put(
            "the order is " + order + "; " + advice, () -> property.check(analysis.inOrder(order)));
      }
    }
    if (violated && ofLock && !history.isFromJepsen()) {
      add(HoldEnds.NEVER_RELEASED, HoldEnds.withMissingReleases(analysis));
      add(HoldEnds.CALLED_EARLIER, HoldEnds.withEarlierCalls(analysis));
    }
    if (guessed) {
      add(
          settled(
              "the operations without a \"key\" are on the same object as those with one",
              "each its key"),
          HistoryRewrites.onOneKey(analysis, property));
    }
    if (guessed && violated) {
      add(
          settled("the values are [key value] pairs", "--independent"),
          IndependentKeys.ifAllWrapped(history));
      if (ofLock) {
        addKindsOfLock(choice);
      } else if (property instanceof Linearizable linearizable) {
        add(
            "the value of a write's ok is a reply; leave it out, or give --model if it was written",
            HistoryRewrites.writesAsCalled(analysis));
        if (!history.options().overriddenBy(linearizable.options()).hasInitial()) {
          add(
              "each register has an initial value of its own; record the writes that set them up, or give --initial nil if none has",
              InitialRegisters.asNil(history));
        }
      }
    }
  }

  private void addKindsOfLock(PropertyChoice choice) {
    String mapping = "--field event=f,mode --event acquire/MODE=acquire:shared";
    add(
        settled("a \"mode\" that is neither shared nor exclusive means shared", mapping),
        HistoryRewrites.withSharedModes(history));
    boolean mutex = analysis.locks().stream().allMatch(LockLog::isMutex);
    add(
        settled("the lock is a semaphore", "--permits"),
        mutex ? JepsenClients.asSemaphore(history) : Optional.empty());
    Optional<History> byClient = JepsenClients.byClient(history);
    Analysis clients = byClient.map(Analysis::new).orElse(analysis);
    if (property instanceof Linearizable linearizable) {
      Property reentrant = linearizable.model(Models.named("reentrant-mutex"));
      readings.put(
          "the lock is re-entrant, and a client keeps it when an info renumbers its process; name the lock with --model mutex, owned-mutex or reentrant-mutex",
          () ->
              LockUsage.of(clients).reentrantAcquire() == null
                  ? finding
                  : reentrant.check(clients));
    } else if (property instanceof FencingTokens fencing) {
      if (history.isFromJepsen() && !analysis.operations().stream().allMatch(Operation::isOk)) {
        readings.put(
            unless(
                "the lock is re-entrant, and kept its token through a call that did not end in ok"),
            () -> fencing.checkReentrant(analysis));
      }
    } else {
      addOtherReleases();
      if (analysis.locks().stream().anyMatch(LockLog::isSemaphore)
          && LockUsage.of(analysis).foreignRelease() != null) {
        readings.put(unless("a process may release another's permit"), () -> Finding.unknown(""));
      }
      if (choice == PropertyChoice.INFERRED) {
        add(unless("a client keeps its lock when an info renumbers its process"), byClient);
        readings.put(
            settled("any process may release the lock", "--model mutex"),
            () -> ifAnyMayRelease(analysis));
        addComparisonInTime();
      }
    }
  }

  /** Where a hold is never released, its release may be an event of another name. */
  private void addOtherReleases() {
    boolean explained = HistoryOrigin.of(history).explainsFields();
    IntPredicate other =
        id ->
            history.type(id) == EventType.LOCAL
                ? !explained || Event.RELEASE.equalsIgnoreCase(history.f(id))
                : history.type(id).isOperation() && !Event.isOfFormat(history.f(id));
    if (analysis.locks().stream()
        .flatMap(lock -> lock.holds().stream())
        .anyMatch(hold -> hold.isOpen() || hold.crashed())) {
      String names =
          Phrases.kindsOfEvent(history, IntStream.range(0, history.size()).filter(other));
      String clause = settled(names + " releases the lock", "--field event=f --event NAME=release");
      Optional<Analysis> renamed = HistoryRewrites.asReleases(history, other).map(Analysis::new);
      renamed.ifPresent(
          read ->
              readings.put(
                  clause,
                  () ->
                      property.check(read).verdict() == Verdict.HOLDS
                          ? Finding.holds()
                          : ifAnyMayRelease(read)));
    }
  }

  private Finding ifAnyMayRelease(Analysis read) {
    Property unowned = new Linearizable().model(Models.named("mutex"));
    return LockUsage.of(read).foreignRelease() == null ? finding : onlyIfItHolds(unowned, read);
  }

  /** Holds are compared by messages, which is fair only if the lock's own are in the history. */
  private void addComparisonInTime() {
    boolean vouchedFor =
        !HistoryOrigin.of(history).headerless()
            && finding.violations().stream().anyMatch(this::isGrantedByMessages);
    if (!analysis.isTimed() && history.options().timed() == null && !vouchedFor) {
      readings.put(
          "the lock's own messages are not in the history, as the times show no overlap; give --exclusion causal if they are, and --exclusion timed if not",
          () -> onlyIfItHolds(property, new Analysis(history, true)));
    }
  }

  /** Whether the later holder received a message while it waited. */
  private boolean isGrantedByMessages(Violation violation) {
    Hold hold = ((Witness.Overlap) violation.witness()).second();
    return IntStream.iterate(
            hold.request().invoke(), id -> id != hold.grant(), analysis.graph()::next)
        .anyMatch(id -> history.type(id) == EventType.RECEIVE);
  }

  /** For a reading that counts against a violation only if the history can show that it holds. */
  private Finding onlyIfItHolds(Property other, Analysis read) {
    return other.check(read).verdict() == Verdict.HOLDS ? Finding.holds() : finding;
  }

  private String settled(String condition, String option) {
    return "%s; give %s if so, and %s if not".formatted(condition, option, asRead);
  }

  private String unless(String condition) {
    return "%s; give %s if not".formatted(condition, asRead);
  }

  private void add(String clause, Optional<History> meant) {
    meant.ifPresent(other -> readings.put(clause, () -> property.check(new Analysis(other))));
  }
}
