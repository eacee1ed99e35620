package dev.beforehand.reports.export;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.IndependentKeys;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a history's operations and faults as Jepsen's EDN, one map a line. */
public final class EdnWriter {

  /** A call or its end. Within one instant, a lower phase comes first. */
  private record OperationRecord(
      Operation operation, boolean isCall, int event, long instant, int phase) {}

  /** A record of the nemesis, which goes before the first line at or past its instant. */
  private record NemesisRecord(long instant, String text) {}

  /** Each lock has its own lane, so that a timeout elsewhere does not renumber its holder. */
  private record ProcessSlot(int process, boolean isLock, @Nullable String key) {}

  private final History history;
  private final RealTimeOrder time;
  private final Consumer<String> out;
  // Jepsen's processes are numbers, have one call open at most, and are never reused after an info.
  private final Map<ProcessSlot, Deque<Long>> idle = new HashMap<>();
  private final Map<Integer, Long> ownNumbers = new HashMap<>();
  private final Map<Operation, Long> busy = new HashMap<>();
  // Knossos ignores :key, so several keys are written as Jepsen's independent keys are.
  private final boolean independent;
  private long nextNumber;
  private long index;

  private EdnWriter(
      History history, RealTimeOrder time, boolean independent, Consumer<String> out) {
    this.independent = independent;
    this.history = history;
    this.time = time;
    this.out = out;
    for (int process = 0; process < history.processes().size(); process++) {
      String name = history.processes().get(process);
      if (name.matches("0|[1-9]\\d{0,14}")) {
        ownNumbers.put(process, Long.parseLong(name));
        nextNumber = Math.max(nextNumber, Long.parseLong(name) + 1);
      }
    }
  }

  /**
   * Gives the lines to {@code out} in real-time order. Messages and stamps are left out.
   *
   * @throws InputException if the history has no operations or no real-time order, or may lack
   *     events
   */
  public static void write(Analysis analysis, Consumer<String> out) {
    if (analysis.operations().isEmpty()) {
      throw new InputException("the history has no operations, and EDN holds nothing else");
    }
    if (analysis.mayLackEvents()) {
      throw new InputException(
          "the history was cut short, which EDN cannot say, so a lost event could look like a"
              + " violation; if nothing is missing, add the line {\"end\":true}");
    }
    if (analysis.locks().stream().anyMatch(lock -> lock.permits() > 0)) {
      throw new InputException(
          "EDN cannot say that a lock has permits, so its holders would look like a violation");
    }
    RealTimeOrder time =
        analysis
            .realTime()
            .orElseThrow(
                () ->
                    new InputException(
                        "EDN needs a real-time order, which this history does not give, as "
                            + analysis.whyNoRealTime()));
    History history = analysis.history();
    if (time.source() == RealTimeOrder.Source.TIME
        && analysis.operations().stream()
            .flatMap(call -> Stream.of(call.invoke(), call.end()))
            .anyMatch(
                event ->
                    event != History.NONE
                        && history.type(event).isOperation()
                        && history.time(event) == History.ABSENT)) {
      throw new InputException(
          "EDN needs a real-time order; give each operation a \"time\", or give --order file");
    }
    List<Operation> operations = new ArrayList<>(analysis.operations());
    // Jepsen has no crash that ends a hold, and would blame the next holder. So the crash releases.
    for (LockLog lock : analysis.locks()) {
      for (Hold hold : lock.holds()) {
        if (hold.crashed() && time.at(hold.end()) != History.ABSENT) {
          operations.add(
              new Operation(
                  Event.RELEASE, lock.key(), hold.end(), hold.end(), Operation.Outcome.CRASHED));
        }
      }
    }
    boolean independent = operations.stream().map(Operation::key).distinct().limit(2).count() > 1;
    new EdnWriter(analysis.history(), time, independent, out).write(operations);
  }

  private void write(List<Operation> operations) {
    Deque<NemesisRecord> notes = notes();
    for (OperationRecord line : lines(operations)) {
      long now = time.source() == RealTimeOrder.Source.TIME ? line.instant : line.event;
      while (!notes.isEmpty() && notes.peek().instant <= now) {
        record(notes.poll().text);
      }
      record(fields(line));
    }
    notes.forEach(note -> record(note.text));
  }

  private void record(String fields) {
    out.accept("{:index " + index++ + ", " + Wording.safe(fields) + "}\n");
  }

  private List<OperationRecord> lines(List<Operation> operations) {
    List<OperationRecord> lines = new ArrayList<>();
    for (Operation call : operations) {
      lines.add(new OperationRecord(call, true, call.invoke(), time.at(call.invoke()), 0));
      if (call.end() != History.NONE && history.type(call.end()) != EventType.RESTART) {
        lines.add(new OperationRecord(call, false, call.end(), time.at(call.end()), 2));
      }
    }
    // Equal instants are concurrent, so calls go first, except those that follow a return of their
    // own process. Those keep their order, between the other calls and the other returns.
    lines.sort(
        Comparator.comparingInt((OperationRecord line) -> history.process(line.event))
            .thenComparingInt(OperationRecord::event));
    for (int i = 1; i < lines.size(); i++) {
      if (isOutOfPhase(lines.get(i - 1), lines.get(i))) {
        lines.set(i, between(lines.get(i)));
        for (int j = i - 1; j >= 0 && isOutOfPhase(lines.get(j), lines.get(i)); j--) {
          lines.set(j, between(lines.get(j)));
        }
      }
    }
    lines.sort(
        Comparator.comparingLong(OperationRecord::instant)
            .thenComparingInt(OperationRecord::phase)
            .thenComparingInt(OperationRecord::event));
    return lines;
  }

  private boolean isOutOfPhase(OperationRecord earlier, OperationRecord later) {
    return history.process(earlier.event) == history.process(later.event)
        && earlier.instant == later.instant
        && earlier.phase > later.phase;
  }

  private static OperationRecord between(OperationRecord line) {
    return new OperationRecord(line.operation, line.isCall, line.event, line.instant, 1);
  }

  private String fields(OperationRecord line) {
    Operation call = line.operation;
    boolean crashed = !line.isCall && call.outcome() == Operation.Outcome.CRASHED;
    Object value = history.value(line.event);
    boolean isRead = call.f().equals("read") || call.f().equals("get") || call.f().equals("txn");
    if (crashed || (value == null && !isRead)) {
      // Knossos takes an update's value from its completion.
      value = history.value(call.invoke());
    }
    long number = number(line);
    String name = history.processName(line.event);
    StringBuilder text = new StringBuilder(timeField(history.event(line.event).time()));
    EventType type =
        line.isCall ? EventType.INVOKE : crashed ? EventType.INFO : history.type(line.event);
    text.append(":type :").append(type);
    text.append(", :process ").append(number).append(", :f ").append(EdnSyntax.name(call.f()));
    String data = call.f().equals("txn") ? EdnSyntax.txn(value) : EdnSyntax.value(value);
    if (independent) {
      text.append(
          ", :value [%s %s], :%s true"
              .formatted(EdnSyntax.value(call.key()), data, IndependentKeys.MARK));
    } else {
      text.append(call.key() == null ? "" : ", :key " + EdnSyntax.value(call.key()));
      text.append(", :value ").append(data);
    }
    if (history.token(line.event) != History.ABSENT) {
      text.append(", :token ").append(history.token(line.event));
    }
    LockMode mode = LockMode.of(history, line.event);
    text.append(mode == null ? "" : ", :mode :" + mode);
    Object error = crashed ? "crashed" : history.event(line.event).extra().get("error");
    text.append(error == null ? "" : ", :error " + EdnSyntax.value(error));
    text.append(name.equals(Long.toString(number)) ? "" : ", :name " + EdnSyntax.value(name));
    return text.toString();
  }

  private long number(OperationRecord line) {
    int process = history.process(line.event);
    boolean isLock = List.of(Event.ACQUIRE, Event.RELEASE).contains(line.operation.f());
    ProcessSlot lane = new ProcessSlot(process, isLock, isLock ? line.operation.key() : null);
    Deque<Long> free = idle.computeIfAbsent(lane, unused -> new ArrayDeque<>());
    if (line.isCall) {
      long number =
          free.isEmpty()
              ? Objects.requireNonNullElseGet(ownNumbers.remove(process), () -> nextNumber++)
              : free.pop();
      busy.put(line.operation, number);
      return number;
    }
    long number = requireNonNull(busy.remove(line.operation));
    if (line.operation.isOk() || line.operation.outcome() == Operation.Outcome.FAIL) {
      free.push(number);
    }
    return number;
  }

  private Deque<NemesisRecord> notes() {
    List<NemesisRecord> notes = new ArrayList<>();
    for (History.PlacedFault placed : history.faults()) {
      AppliedFault fault = placed.fault();
      boolean timed = time.source() == RealTimeOrder.Source.TIME;
      long begin =
          timed ? Objects.requireNonNullElse(fault.time(), Long.MIN_VALUE) : placed.position();
      Long end =
          timed
              ? fault.until()
              : placed.healed() == History.NONE ? null : Long.valueOf(placed.healed());
      String kind = fault.kind().replaceAll("[^\\w-]", "-");
      NemesisRecord first =
          note(begin, fault.time(), end == null ? kind : "start-" + kind, fault.detail());
      // Jepsen writes each operation of the nemesis twice: its call and its completion.
      notes.addAll(List.of(first, first));
      if (end != null) {
        NemesisRecord last = note(end, fault.until(), "stop-" + kind, null);
        notes.addAll(List.of(last, last));
      }
    }
    notes.sort(Comparator.comparingLong(NemesisRecord::instant));
    return new ArrayDeque<>(notes);
  }

  private static NemesisRecord note(
      long instant, @Nullable Long at, String f, @Nullable String detail) {
    String fields =
        ":type :info, :process :nemesis, :f "
            + EdnSyntax.name(f)
            + ", :value "
            + EdnSyntax.value(detail);
    return new NemesisRecord(instant, timeField(at) + fields);
  }

  private static String timeField(@Nullable Long at) {
    return at == null ? "" : ":time " + at + ", ";
  }
}
