package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.checker.locks.FencingTokens;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.IndependentKeys;
import dev.beforehand.histories.JepsenClients;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.Permits;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lists the readings that the format's own fields leave open, and that could change a finding. */
final class OtherReadings {
  /** A clause that follows "if", how the user settles the question, and what the property gives. */
  record OtherReading(String condition, String remedy, Supplier<Finding> finding) {}

  final List<OtherReading> readings = new ArrayList<>();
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
    boolean guessed = property instanceof Linearizable linear && linear.guessesModel(history);
    // With a model named, Jepsen's file is judged as Knossos judges it.
    if (guessed || !(property instanceof Linearizable && history.isFromJepsen())) {
      addOrders();
    }
    boolean ofLock = property.judges(Event.ACQUIRE) && !analysis.locks().isEmpty();
    if (ofLock && !history.isFromJepsen()) {
      addHoldEnds(violated);
    }
    boolean unnamed =
        choice != PropertyChoice.CALLER
            && (property instanceof MutualExclusion || property instanceof FencingTokens);
    if (guessed || unnamed) {
      addMissingKeys(call -> guessed || call.isOfLock());
    }
    if (violated && (guessed || unnamed)) {
      add(
          "the values are [key value] pairs",
          "give --independent if so, and " + asRead + " if not",
          IndependentKeys.ifAllWrapped(history));
      if (ofLock) {
        addLocks(choice);
      } else if (property instanceof Linearizable linearizable) {
        addRegisters(linearizable);
      }
    }
  }

  private void addOrders() {
    if (analysis.usedRealTime()) {
      for (RealTimeOrder order :
          analysis.realTime().map(RealTimeOrder::alternatives).orElse(List.of())) {
        add(
            "the order is " + order,
            RealTimeOrder.advice(history),
            () -> property.check(analysis.inOrder(order)));
      }
    }
  }

  private void addHoldEnds(boolean violated) {
    if (violated) {
      add(
          "a hold that was never released ended with its lease, or when a fault killed its holder",
          "record the release or crash, or give --properties single-grant to judge by the leases",
          HoldEnds.withMissingReleases(analysis)
              .map(ended -> ended.with(CheckOptions.NONE.withTimed(true))));
      add(
          "a call was made up to " + Durations.format(HoldEnds.LATENCY) + " before its line",
          "log each call as an invoke, before it is made",
          HoldEnds.withEarlierCalls(analysis));
    }
    List<Operation> leased =
        analysis.operations().stream()
            .filter(call -> call.isOk() && history.lease(call.end()) != History.ABSENT)
            .toList();
    if (property.judges(Event.RENEW)
        && !leased.isEmpty()
        && leased.stream().allMatch(this::hasNoUsableLease)) {
      String condition = "\"lease\" is not in nanoseconds, in which no grant could use its lease";
      add(
          condition,
          "give --time-unit, or write a lease as \"30s\"",
          () -> Finding.unknown(condition));
    }
  }

  private boolean hasNoUsableLease(Operation call) {
    long granted = history.time(call.end());
    return history.lease(call.end()) < granted - history.time(call.invoke())
        || (granted > HoldEnds.FIRST_DATE && history.lease(call.end()) < Durations.MILLISECOND);
  }

  /** Loggers write an empty text for a key that was not set. */
  private void addMissingKeys(Predicate<Operation> judged) {
    Predicate<Operation> keyed = call -> call.key() != null && !call.key().isEmpty();
    Predicate<Operation> counts =
        call ->
            call.isOk()
                || (call.outcome() != Operation.Outcome.FAIL
                    && !List.of(Event.ACQUIRE, Event.READ, "get").contains(call.f()));
    if (analysis.operations().stream().anyMatch(judged.and(keyed))
        && analysis.operations().stream().anyMatch(judged.and(counts).and(keyed.negate()))) {
      add(
          "the operations without a \"key\" are on the same object as those with one",
          "give each its key, or give " + asRead + " if they are not",
          HistoryRewrites.of(analysis, judged, (call, event) -> event.copy().key(null)));
    }
  }

  private void addRegisters(Linearizable linearizable) {
    add(
        "the value of a write's ok is a reply, and not what was written",
        "leave it out, or give --model if it was written",
        HistoryRewrites.of(
            analysis,
            call ->
                !history.isFromJepsen()
                    && List.of(Event.WRITE, "put", "append").contains(call.f())
                    && call.isOk()
                    && history.value(call.invoke()) != null
                    && !Objects.equals(history.value(call.invoke()), history.value(call.end())),
            (call, event) -> event.copy().value(history.value(call.invoke()))));
    if (!history.options().overriddenBy(linearizable.options()).hasInitial()) {
      add(
          "each register has an initial value of its own",
          "record the writes that set them up, or give --initial nil if none has",
          InitialRegisters.asNil(analysis));
    }
  }

  private void addLocks(PropertyChoice choice) {
    add(
        "a \"mode\" that is neither shared nor exclusive means shared",
        "give --field event=f,mode --event acquire/MODE=acquire:shared, or "
            + asRead
            + " if it does not",
        HistoryRewrites.of(
            analysis,
            call ->
                call.mode(history) == null
                    && HistoryRewrites.records(history, call)
                        .anyMatch(id -> history.extra(id).get("mode") != null),
            (call, event) -> event.copy().mode(LockMode.SHARED)));
    boolean hazelcast = JepsenClients.isHazelcastSemaphore(history);
    if ((hazelcast
            || history.events().stream().anyMatch(event -> event.extra().get("permits") != null))
        && analysis.locks().stream().allMatch(LockLog::isMutex)) {
      add(
          "the lock is a semaphore",
          "give --permits if so, and " + asRead + " if not",
          Optional.of(
              history.with(
                  CheckOptions.NONE.withPermits(
                      Permits.of(
                          hazelcast ? JepsenClients.HAZELCAST_PERMITS : Integer.MAX_VALUE)))));
    }
    Optional<History> byClient = JepsenClients.byClient(history);
    if (property instanceof Linearizable linearizable) {
      Analysis clients = byClient.map(Analysis::new).orElse(analysis);
      add(
          "the lock is re-entrant, and a client keeps it when an info renumbers its process",
          "name the lock with --model mutex, owned-mutex or reentrant-mutex",
          () ->
              LockUsage.of(clients).reentrantAcquire() == null
                  ? finding
                  : linearizable.model(Models.named("reentrant-mutex")).check(clients));
    } else if (property instanceof FencingTokens fencing) {
      if (history.isFromJepsen() && !analysis.operations().stream().allMatch(Operation::isOk)) {
        add(
            "the lock is re-entrant, and kept its token through a call that did not end in ok",
            "give " + asRead + " if it is not",
            () -> fencing.checkReentrant(analysis));
      }
    } else {
      addReleases();
      if (analysis.locks().stream().anyMatch(LockLog::isSemaphore)
          && LockUsage.of(analysis).foreignRelease() != null) {
        String condition = "a process may release another's permit";
        add(condition, "give " + asRead + " if it may not", () -> Finding.unknown(condition));
      }
      if (choice == PropertyChoice.INFERRED) {
        add(
            "a client keeps its lock when an info renumbers its process",
            "give " + asRead + " if each process is an owner",
            byClient);
        add(
            "any process may release the lock",
            "give --model mutex if so, and " + asRead + " if not",
            () -> ifAnyMayRelease(analysis));
        addComparisonInTime();
      }
    }
  }

  /** Where a hold is never released, its release may be an event of another name. */
  private void addReleases() {
    if (analysis.locks().stream()
        .flatMap(lock -> lock.holds().stream())
        .noneMatch(hold -> hold.isOpen() || hold.crashed())) {
      return;
    }
    List<Operation> unknown =
        OperationCoverage.unjudged(analysis, List.of(property)).stream()
            .filter(OperationCoverage::isForeign)
            .toList();
    String condition = OperationCoverage.names(history, unknown) + " releases the lock";
    String remedy = "give --field event=f --event NAME=release, or " + asRead + " to ignore it";
    Optional<History> renamed =
        HistoryRewrites.of(
            analysis, OperationCoverage::isForeign, (call, event) -> event.copy().f(Event.RELEASE));
    add(condition, remedy, renamed);
    renamed.ifPresent(other -> add(condition, remedy, () -> ifAnyMayRelease(new Analysis(other))));
    Predicate<Event> mayRelease =
        event ->
            event.type() == EventType.LOCAL
                && (Event.RELEASE.equalsIgnoreCase(event.f())
                    || !HistoryOrigin.of(history).explainsFields());
    if (history.events().stream().anyMatch(mayRelease)) {
      add(
          "a local event releases the lock",
          "give --field event=f --event NAME=invoke:release, or " + asRead + " to ignore it",
          Optional.of(
              history.rewritten(
                  id ->
                      Optional.of(history.event(id))
                          .filter(mayRelease)
                          .map(
                              event ->
                                  event
                                      .copy(event.process(), EventType.INVOKE)
                                      .f(Event.RELEASE)
                                      .build())
                          .orElse(history.event(id)))));
    }
  }

  private Finding ifAnyMayRelease(Analysis read) {
    return LockUsage.of(read).foreignRelease() == null
        ? finding
        : onlyIfItHolds(new Linearizable().model(Models.named("mutex")).check(read));
  }

  /** Holds are compared by messages, which is fair only if the lock's own are in the history. */
  private void addComparisonInTime() {
    if (!analysis.isTimed()
        && history.options().timed() == null
        && (HistoryOrigin.of(history).headerless()
            || finding.violations().stream().noneMatch(this::isGrantedByMessages))) {
      add(
          "the lock's own messages are not in the history, as the times show no overlap",
          "give --exclusion causal if they are, and --exclusion timed if not",
          () -> onlyIfItHolds(property.check(new Analysis(history, true))));
    }
  }

  /** Whether the later holder received a message while it waited. */
  private boolean isGrantedByMessages(Violation violation) {
    Hold hold = ((Witness.Overlap) violation.witness()).second();
    return IntStream.iterate(
            hold.request().invoke(), event -> event != hold.grant(), analysis.graph()::next)
        .anyMatch(event -> history.type(event) == EventType.RECEIVE);
  }

  /** For a reading that counts against a violation only if the history can show that it holds. */
  private Finding onlyIfItHolds(Finding other) {
    return other.verdict() == Verdict.HOLDS ? other : finding;
  }

  private void add(String condition, String remedy, Optional<History> meant) {
    meant.ifPresent(other -> add(condition, remedy, () -> property.check(new Analysis(other))));
  }

  private void add(String condition, String remedy, Supplier<Finding> other) {
    readings.add(new OtherReading(condition, remedy, other));
  }
}
