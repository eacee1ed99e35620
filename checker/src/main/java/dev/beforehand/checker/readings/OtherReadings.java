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
import dev.beforehand.checker.clocks.ClockCondition;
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
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Permits;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lists the other readings of a history that could change one finding. */
final class OtherReadings {
  private final Analysis analysis;
  private final History history;
  private final Property property;
  private final Finding finding;
  private final boolean violated;
  // The option that has the history judged as it was read.
  private final String asRead;
  private final List<OtherReading> readings = new ArrayList<>();

  private OtherReadings(Analysis analysis, Property property, Finding finding) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.property = property;
    this.finding = finding;
    violated = finding.verdict() == Verdict.VIOLATED;
    asRead = property instanceof Linearizable ? "--model" : "--properties " + property.name();
  }

  static List<OtherReading> of(
      Analysis analysis, Property property, Finding finding, PropertyChoice choice) {
    OtherReadings others = new OtherReadings(analysis, property, finding);
    others.addAll(choice);
    return others.readings;
  }

  private void addAll(PropertyChoice choice) {
    if (property instanceof Linearizable linearizable) {
      boolean guessed = linearizable.guessesModel(history);
      // With a model named, Jepsen's file is judged as Knossos judges it.
      if (guessed || !history.isFromJepsen()) {
        addOrders();
      }
      if (guessed) {
        addRecords(call -> true);
        addModels(linearizable);
      }
      return;
    }
    addOrders();
    if (choice != PropertyChoice.CALLER && !violated && property instanceof ClockCondition) {
      addRewrite(
          ArrayVectors.asVectors(history),
          "the arrays in \"clock\" are vectors",
          "write a vector as an object from process to count, or give "
              + asRead
              + " if they are hybrid stamps");
      MisplacedNumbers.stamps(history).ifPresent(moved -> addMoved(moved, "clock"));
    }
    if (choice == PropertyChoice.CALLER
        || !(property instanceof MutualExclusion || property instanceof FencingTokens)) {
      return;
    }
    addRecords(call -> call.f().equals(Event.ACQUIRE) || call.f().equals(Event.RELEASE));
    if (property instanceof MutualExclusion) {
      // An owner is what both acquires and releases.
      MisplacedFields.owners(analysis)
          .filter(moved -> releasesAreOwn(moved.history()))
          .ifPresent(moved -> addMoved(moved, "process"));
    }
    if (violated && property instanceof FencingTokens fencing) {
      addReentrantTokens(fencing);
    } else if (!violated && LockKinds.mayTakeSeveralPermits(analysis)) {
      addUnjudgeable(
          "an acquire takes several permits",
          "record an acquire for each, or give " + asRead + " if each takes one");
    } else if (violated) {
      addReleases();
      if (analysis.locks().stream().anyMatch(LockLog::isSemaphore)
          && LockUsage.of(analysis).foreignRelease() != null) {
        addUnjudgeable(
            "a process may release another's permit", "give " + asRead + " if it may not");
      }
      if (choice == PropertyChoice.INFERRED) {
        addOwners();
        addComparisonInTime();
      }
    }
  }

  private void addOrders() {
    if (!analysis.usedRealTime()) {
      return;
    }
    for (RealTimeOrder order :
        analysis.realTime().map(RealTimeOrder::alternatives).orElse(List.of())) {
      add(
          "the order is " + order,
          "give every operation and crash a finer \"time\", or name the order with --order index, time or file",
          () -> property.check(analysis.inOrder(order)));
    }
  }

  /** The readings that are about what single records mean, whatever the object. */
  private void addRecords(Predicate<Operation> judged) {
    addRewrite(
        HistoryRewrites.onOneKey(analysis, judged),
        "the operations without a \"key\" are on the same object as those with one",
        "give each its key, or give " + asRead + " if they are not");
    if (!violated) {
      return;
    }
    addRewrite(
        HistoryRewrites.refusalsFailed(analysis),
        "an ok that says no is a refusal",
        "write a refusal as a fail, or give " + asRead + " if it is none");
    addRewrite(
        HistoryRewrites.unwrapped(analysis),
        "the values are [key value] pairs",
        "give --independent if so, and " + asRead + " if not");
    MisplacedFields.keys(analysis).ifPresent(moved -> addMoved(moved, "key"));
    addRewrite(
        LockKinds.withSharedModes(analysis),
        "some holds are shared",
        "give their calls \"mode\":\"shared\", or give " + asRead + " if all are exclusive");
    boolean hazelcast = LockKinds.isHazelcastSemaphore(analysis);
    if (hazelcast || LockKinds.mayHavePermits(analysis)) {
      Permits permits = Permits.of(hazelcast ? LockKinds.HAZELCAST_PERMITS : Integer.MAX_VALUE);
      addRewrite(
          Optional.of(history.with(CheckOptions.NONE.withPermits(permits))),
          "the lock is a semaphore",
          "give --permits if so, and " + asRead + " if not");
    }
  }

  private void addModels(Linearizable linearizable) {
    if (analysis.locks().isEmpty()) {
      MisplacedFields.values(analysis).ifPresent(moved -> addMoved(moved, "value"));
      if (violated && !history.isFromJepsen()) {
        addRewrite(
            HistoryRewrites.writesAsCalled(analysis),
            "the value of a write's ok is a reply, and not what was written",
            "leave it out, or give --model if it was written");
      }
      if (violated && !history.options().overriddenBy(linearizable.options()).hasInitial()) {
        addRewrite(
            InitialRegisters.asNil(analysis),
            "each register has an initial value of its own",
            "record the writes that set them up, or give --initial nil if none has");
      }
    } else if (violated) {
      Analysis byClient = HistoryRewrites.byClient(history).map(Analysis::new).orElse(analysis);
      if (LockUsage.of(byClient).reentrantAcquire() != null) {
        add(
            "the lock is re-entrant, and a client keeps it when an info renumbers its process",
            "name the lock with --model mutex, owned-mutex or reentrant-mutex",
            () -> linearizable.model(Models.named("reentrant-mutex")).check(byClient));
      }
    }
  }

  private void addReentrantTokens(FencingTokens fencing) {
    if (history.isFromJepsen() && analysis.operations().stream().anyMatch(call -> !call.isOk())) {
      add(
          "the lock is re-entrant, and kept its token through a call that did not end in ok",
          "give " + asRead + " if it is not",
          () -> fencing.checkReentrant(analysis));
    }
  }

  private void addReleases() {
    List<Operation> foreign =
        OperationCoverage.unjudged(analysis, List.of(property)).stream()
            .filter(call -> OperationCoverage.isForeign(call.f()))
            .toList();
    Optional<History> renamed = HistoryRewrites.unknownCallsReleasing(analysis);
    String condition = OperationCoverage.names(history, foreign) + " releases the lock";
    String remedy = "name it release, or give " + asRead + " to ignore it";
    addRewrite(renamed, condition, remedy);
    renamed.ifPresent(other -> add(condition, remedy, () -> ifAnyMayRelease(new Analysis(other))));
    addRewrite(
        HistoryRewrites.localEventsReleasing(history),
        "a local event releases the lock",
        "record it as an invoke of release, or give " + asRead + " to ignore it");
  }

  private void addOwners() {
    addRewrite(
        HistoryRewrites.byClient(history),
        "a client keeps its lock when an info renumbers its process",
        "give " + asRead + " if each process is an owner");
    if (LockUsage.of(analysis).foreignRelease() != null) {
      add(
          "any process may release the lock",
          "give --model mutex if so, and " + asRead + " if not",
          () -> ifAnyMayRelease(analysis));
    }
  }

  private static boolean releasesAreOwn(History history) {
    try {
      return LockUsage.of(new Analysis(history)).foreignRelease() == null;
    } catch (InputException e) {
      return false;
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

  private void addMoved(MisplacedFields.Moved moved, String proper) {
    addRewrite(
        Optional.of(moved.history()),
        "\"%s\" is the %s".formatted(moved.field(), proper),
        "name it \"%s\", or give %s if it is not".formatted(proper, asRead));
  }

  /** Adds a reading under which the property cannot be judged. */
  private void addUnjudgeable(String condition, String remedy) {
    add(condition, remedy, () -> Finding.unknown(condition));
  }

  private void addRewrite(Optional<History> meant, String condition, String remedy) {
    meant.ifPresent(other -> add(condition, remedy, () -> property.check(new Analysis(other))));
  }

  private void add(String condition, String remedy, Supplier<Finding> other) {
    readings.add(new OtherReading(condition, remedy, other));
  }
}
