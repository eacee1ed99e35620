package dev.beforehand.checker.doubts;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.clocks.ClockCondition;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.LockUsage;
import dev.beforehand.checker.linear.Models;
import dev.beforehand.checker.locks.FencingTokens;
import dev.beforehand.checker.locks.MutualExclusion;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reviews the findings on one history. Where the checker had to guess what the recorder meant, a
 * verdict stands only if each other reasonable reading gives it too. Otherwise it is unknown, and
 * names the option that settles the question.
 */
public final class Doubts {
  private final Analysis analysis;
  private final History history;
  private final List<Property> properties;
  private final PropertyChoice choice;

  public Doubts(Analysis analysis, List<Property> properties, PropertyChoice choice) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.properties = properties;
    this.choice = choice;
  }

  /**
   * The property's finding, or an unknown one in its place.
   *
   * @throws InputException if a violation rests on stamps that are no vectors
   */
  public Finding review(Property property, Finding finding) {
    long dropped = history.origin().eventsDropped();
    if (finding.verdict() == Verdict.HOLDS && dropped > 0) {
      return Finding.unknown(
          "the history was cut short, and a violation may be in the %s dropped from it"
              .formatted(TextFormat.count(dropped, "event")));
    }
    if (history.isFromRuntime() || finding.verdict() == Verdict.UNKNOWN) {
      return finding;
    }
    boolean violated = finding.verdict() == Verdict.VIOLATED;
    if (violated && property instanceof ClockCondition) {
      requireVectorsOfProcesses();
    }
    List<OtherReading> others = new ArrayList<>();
    addOrders(property, others);
    if (property instanceof Linearizable linearizable) {
      if (linearizable.guessesModel(history)) {
        addModelReadings(linearizable, violated, others);
      }
    } else if (choice != PropertyChoice.CALLER
        && (property instanceof MutualExclusion || property instanceof FencingTokens)) {
      addLockReadings(property, violated, others);
      if (property instanceof MutualExclusion && violated) {
        addComparisonInTime(property, finding, others);
      }
    }
    for (OtherReading other : others) {
      if (disagrees(other, finding)) {
        return Finding.unknown(
            violated
                ? "%s, but not for certain if %s; %s"
                    .formatted(finding.summary(), other.condition(), other.remedy())
                : "it holds as read, but not for certain if %s; %s"
                    .formatted(other.condition(), other.remedy()));
      }
    }
    return finding;
  }

  /** The finding about the operations that no property judged, unless the user left them out. */
  public Optional<Finding> unjudgedOperations() {
    if (choice == PropertyChoice.CALLER || history.isFromRuntime() || properties.isEmpty()) {
      return Optional.empty();
    }
    List<String> names = properties.stream().map(Property::name).toList();
    // A header speaks for the recorder's other operations, but not for a misnamed one of the lock.
    boolean ofLock = properties.stream().anyMatch(any -> !(any instanceof ClockCondition));
    List<Operation> left =
        OperationCoverage.unjudged(analysis, names).values().stream()
            .filter(
                call ->
                    choice == PropertyChoice.INFERRED
                        || (ofLock && OperationCoverage.looksLikeLocking(call.f())))
            .toList();
    if (left.isEmpty()) {
      return OperationCoverage.localAcquire(analysis).stream()
          .mapToObj(
              event ->
                  Finding.unknown(
                      "no property judged the local event %s (%s); record it as an invoke and an ok of acquire, or give --properties %s"
                          .formatted(
                              history.f(event), history.location(event), String.join(",", names))))
          .filter(finding -> ofLock || choice == PropertyChoice.INFERRED)
          .findFirst();
    }
    return Optional.of(
        Finding.unknown(
            "no property judged %s; %sto judge only the rest, give --properties %s"
                .formatted(
                    OperationCoverage.names(history, left),
                    left.stream().anyMatch(call -> OperationCoverage.looksLikeLocking(call.f()))
                        ? "a lock's operations are named acquire and release; "
                        : "",
                    String.join(",", names))));
  }

  private static boolean disagrees(OtherReading other, Finding finding) {
    try {
      return other.finding().get().verdict() != finding.verdict();
    } catch (InputException e) {
      // A reading under which the history makes no sense is not a reasonable one.
      return false;
    }
  }

  private void addOrders(Property property, List<OtherReading> others) {
    // With a model named, Jepsen's file is judged as Knossos judges it.
    boolean asKnossos =
        history.isFromJepsen()
            && property instanceof Linearizable linearizable
            && !linearizable.guessesModel(history);
    if (analysis.usedRealTime() && !asKnossos) {
      analysis.realTime().stream()
          .flatMap(order -> order.alternatives().stream())
          .forEach(
              order ->
                  others.add(
                      new OtherReading(
                          "the order is " + order,
                          "give every operation and crash a finer \"time\", or name the order with --order index, time or file",
                          () -> property.check(analysis.inOrder(order)))));
    }
  }

  private void addModelReadings(
      Linearizable property, boolean violated, List<OtherReading> others) {
    addReadingsOfRecords(property, violated, call -> true, "--model", others);
    if (analysis.locks().isEmpty()) {
      MisplacedFields.values(analysis)
          .ifPresent(
              moved ->
                  others.add(
                      rewrite(
                          property,
                          moved.history(),
                          "\"" + moved.field() + "\" is the value",
                          "name it \"value\", or give --model if it is not")));
    }
    if (violated && !history.options().overriddenBy(property.options()).hasInitial()) {
      InitialRegisters.asNil(analysis)
          .ifPresent(
              meant ->
                  others.add(
                      rewrite(
                          property,
                          meant,
                          "each register has an initial value of its own",
                          "record the writes that set them up, or give --initial nil if none has")));
    }
    if (!violated || analysis.locks().isEmpty()) {
      return;
    }
    History byClient = HistoryRewrites.byClient(history).orElse(history);
    if (LockUsage.of(new Analysis(byClient)).reentrantAcquire() != null) {
      others.add(
          new OtherReading(
              "the lock is re-entrant, and a client keeps it when an info renumbers its process",
              "name the lock with --model mutex, owned-mutex or reentrant-mutex",
              () -> property.model(Models.named("reentrant-mutex")).check(new Analysis(byClient))));
    }
  }

  private void addLockReadings(Property property, boolean violated, List<OtherReading> others) {
    String asItIs = "--properties " + property.name();
    addReadingsOfRecords(
        property,
        violated,
        call -> call.f().equals(Event.ACQUIRE) || call.f().equals(Event.RELEASE),
        asItIs,
        others);
    if (!violated) {
      return;
    }
    if (property instanceof FencingTokens) {
      if (history.isFromJepsen() && analysis.operations().stream().anyMatch(call -> !call.isOk())) {
        others.add(
            new OtherReading(
                "the lock is re-entrant, and kept its token through a call that did not end in ok",
                "give " + asItIs + " if it is not",
                () -> ((FencingTokens) property).checkReentrant(analysis)));
      }
      return;
    }
    HistoryRewrites.unknownCallsReleasing(analysis)
        .ifPresent(
            meant -> {
              List<Operation> calls =
                  OperationCoverage.unjudged(analysis, List.of(property.name())).values().stream()
                      .filter(call -> OperationCoverage.isForeign(call.f()))
                      .toList();
              others.add(
                  rewrite(
                      property,
                      meant,
                      OperationCoverage.names(history, calls) + " releases the lock",
                      "name it release, or give " + asItIs + " to ignore it"));
            });
    HistoryRewrites.localEventsReleasing(history)
        .ifPresent(
            meant ->
                others.add(
                    rewrite(
                        property,
                        meant,
                        "a local event releases the lock",
                        "record it as an invoke of release, or give " + asItIs + " to ignore it")));
    if (choice == PropertyChoice.INFERRED) {
      HistoryRewrites.byClient(history)
          .ifPresent(
              meant ->
                  others.add(
                      rewrite(
                          property,
                          meant,
                          "a client keeps its lock when an info renumbers its process",
                          "give " + asItIs + " if each process is an owner")));
      if (LockUsage.of(analysis).foreignRelease() != null) {
        others.add(
            new OtherReading(
                "any process may release the lock",
                "give --model mutex if so, and " + asItIs + " if not",
                () ->
                    holdsOrElseViolated(
                        new Linearizable().model(Models.named("mutex")), analysis)));
      }
    }
  }

  /** The readings that are about what single records mean, whatever the object. */
  private void addReadingsOfRecords(
      Property property,
      boolean violated,
      Predicate<Operation> judged,
      String asItIs,
      List<OtherReading> others) {
    HistoryRewrites.onOneKey(analysis, judged)
        .ifPresent(
            meant ->
                others.add(
                    rewrite(
                        property,
                        meant,
                        "the operations without a \"key\" are on the same object as those with one",
                        "give each its key, or give " + asItIs + " if they are not")));
    if (violated) {
      HistoryRewrites.refusalsFailed(analysis)
          .ifPresent(
              meant ->
                  others.add(
                      rewrite(
                          property,
                          meant,
                          "an ok that says false is a refusal",
                          "write a refusal as a fail, or give " + asItIs + " if it is none")));
      HistoryRewrites.unwrapped(analysis)
          .ifPresent(
              meant ->
                  others.add(
                      rewrite(
                          property,
                          meant,
                          "the values are [key value] pairs",
                          "give --independent if so, and " + asItIs + " if not")));
      MisplacedFields.keys(analysis)
          .ifPresent(
              moved ->
                  others.add(
                      rewrite(
                          property,
                          moved.history(),
                          "\"" + moved.field() + "\" tells the objects apart",
                          "name it \"key\", or give " + asItIs + " if it does not")));
      HistoryRewrites.withoutSharedHolds(analysis)
          .ifPresent(
              meant ->
                  others.add(
                      rewrite(
                          property,
                          meant,
                          "some holds are shared, for which there is no model",
                          "leave them out, or give " + asItIs + " if all are exclusive")));
    }
  }

  /** Holds are compared by messages, which is fair only if the lock's own are in the history. */
  private void addComparisonInTime(Property property, Finding finding, List<OtherReading> others) {
    if (!analysis.isTimed()
        && choice == PropertyChoice.INFERRED
        && history.options().timed() == null
        && (history.origin().headerless()
            || finding.violations().stream().noneMatch(this::isGrantedByMessages))) {
      others.add(
          new OtherReading(
              "the lock's own messages are not in the history, as the times show no overlap",
              "give --exclusion causal if they are, and --exclusion timed if not",
              () -> holdsOrElseViolated(property, new Analysis(history, true))));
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
  private static Finding holdsOrElseViolated(Property property, Analysis reading) {
    Finding finding = property.check(reading);
    return finding.verdict() == Verdict.HOLDS
        ? finding
        : new Finding(Verdict.VIOLATED, List.of(), 0, "");
  }

  private static OtherReading rewrite(
      Property property, History meant, String condition, String remedy) {
    return new OtherReading(condition, remedy, () -> property.check(new Analysis(meant)));
  }

  /** An object such as a hybrid clock's {@code {"wall":7,"logical":0}} is no vector. */
  private void requireVectorsOfProcesses() {
    if (choice == PropertyChoice.CALLER
        || history.stampKind().orElseThrow() != Stamp.Vector.class) {
      return;
    }
    Set<String> processes = new HashSet<>(history.processes());
    int[] stamped = IntStream.range(0, history.size()).filter(history::isStamped).toArray();
    Supplier<Stream<String>> entries =
        () ->
            Arrays.stream(stamped)
                .mapToObj(event -> (Stamp.Vector) requireNonNull(history.stamp(event)))
                .flatMap(vector -> vector.processes().stream());
    if (entries.get().findAny().isPresent() && entries.get().noneMatch(processes::contains)) {
      throw history.badInput(
          stamped[0],
          "this \"clock\" is an object, and so a vector, but no entry such as \"%s\" names a process; write a hybrid stamp as an array such as [1700,9], or give --properties clock-condition if it is a vector"
              .formatted(entries.get().findFirst().orElseThrow()));
    }
  }
}
