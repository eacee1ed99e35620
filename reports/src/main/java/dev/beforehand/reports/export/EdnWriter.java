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
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a history's operations and faults as Jepsen's EDN, one map a line. */
public final class EdnWriter {

  /** A call or its end. Within one instant, a lower phase comes first. */
  private record Line(Operation operation, boolean isCall, int event, long instant, int phase) {}

  /** A record of the nemesis, which goes before the first line at or past its instant. */
  private record Note(long instant, String text) {}

  /** Each lock has its own lane, so that a timeout elsewhere does not renumber its holder. */
  private record Lane(int process, boolean isLock, @Nullable String key) {}

  private final History history;
  private final RealTime time;
  private final Consumer<String> out;
  // Jepsen's processes are numbers, have one call open at most, and are never reused after an info.
  private final Map<Lane, Deque<Long>> idle = new HashMap<>();
  private final Map<Integer, Long> ownNumbers = new HashMap<>();
  private final Map<Operation, Long> busy = new HashMap<>();
  private long nextNumber;
  private long index;

  private EdnWriter(History history, RealTime time, Consumer<String> out) {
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
    RealTime time =
        analysis
            .realTime()
            .orElseThrow(
                () ->
                    new InputException(
                        "EDN needs a real-time order; give each operation a \"time\" or an \"index\""));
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
    new EdnWriter(analysis.history(), time, out).write(operations);
  }

  private void write(List<Operation> operations) {
    Deque<Note> notes = notes();
    for (Line line : lines(operations)) {
      long now = time.source() == RealTime.Source.TIME ? line.instant : line.event;
      while (!notes.isEmpty() && notes.peek().instant <= now) {
        record(notes.poll().text);
      }
      record(fields(line));
    }
    notes.forEach(note -> record(note.text));
  }

  private void record(String fields) {
    out.accept("{:index " + index++ + ", " + fields + "}\n");
  }

  private List<Line> lines(List<Operation> operations) {
    List<Line> lines = new ArrayList<>();
    for (Operation call : operations) {
      lines.add(new Line(call, true, call.invoke(), time.at(call.invoke()), 0));
      if (call.end() != History.NONE && history.type(call.end()) != EventType.RESTART) {
        lines.add(new Line(call, false, call.end(), time.at(call.end()), 2));
      }
    }
    // Equal instants are concurrent, so calls go first, except those that follow a return of their
    // own process. Those keep their order, between the other calls and the other returns.
    lines.sort(
        Comparator.comparingInt((Line line) -> history.process(line.event))
            .thenComparingInt(Line::event));
    for (int i = 1; i < lines.size(); i++) {
      if (isOutOfPhase(lines.get(i - 1), lines.get(i))) {
        lines.set(i, between(lines.get(i)));
        for (int j = i - 1; j >= 0 && isOutOfPhase(lines.get(j), lines.get(i)); j--) {
          lines.set(j, between(lines.get(j)));
        }
      }
    }
    lines.sort(
        Comparator.comparingLong(Line::instant)
            .thenComparingInt(Line::phase)
            .thenComparingInt(Line::event));
    return lines;
  }

  private boolean isOutOfPhase(Line earlier, Line later) {
    return history.process(earlier.event) == history.process(later.event)
        && earlier.instant == later.instant
        && earlier.phase > later.phase;
  }

  private static Line between(Line line) {
    return new Line(line.operation, line.isCall, line.event, line.instant, 1);
  }

  private String fields(Line line) {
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
    text.append(", :process ").append(number).append(", :f ").append(Edn.name(call.f()));
    text.append(call.key() == null ? "" : ", :key " + Edn.value(call.key()));
    text.append(", :value ").append(call.f().equals("txn") ? Edn.txn(value) : Edn.value(value));
    if (history.token(line.event) != History.ABSENT) {
      text.append(", :token ").append(history.token(line.event));
    }
    Object error = crashed ? "crashed" : history.event(line.event).extra().get("error");
    text.append(error == null ? "" : ", :error " + Edn.value(error));
    text.append(name.equals(Long.toString(number)) ? "" : ", :name " + Edn.value(name));
    return text.toString();
  }

  private long number(Line line) {
    int process = history.process(line.event);
    boolean isLock = List.of(Event.ACQUIRE, Event.RELEASE).contains(line.operation.f());
    Lane lane = new Lane(process, isLock, isLock ? line.operation.key() : null);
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

  private Deque<Note> notes() {
    List<Note> notes = new ArrayList<>();
    for (History.PlacedFault placed : history.faults()) {
      AppliedFault fault = placed.fault();
      boolean timed = time.source() == RealTime.Source.TIME;
      long begin =
          timed ? Objects.requireNonNullElse(fault.time(), Long.MIN_VALUE) : placed.position();
      Long end =
          timed
              ? fault.until()
              : placed.healed() == History.NONE ? null : Long.valueOf(placed.healed());
      String kind = fault.kind().replaceAll("[^\\w-]", "-");
      Note first = note(begin, fault.time(), end == null ? kind : "start-" + kind, fault.detail());
      // Jepsen writes each operation of the nemesis twice: its call and its completion.
      notes.addAll(List.of(first, first));
      if (end != null) {
        Note last = note(end, fault.until(), "stop-" + kind, null);
        notes.addAll(List.of(last, last));
      }
    }
    notes.sort(Comparator.comparingLong(Note::instant));
    return new ArrayDeque<>(notes);
  }

  private static Note note(long instant, @Nullable Long at, String f, @Nullable String detail) {
    String fields =
        ":type :info, :process :nemesis, :f " + Edn.name(f) + ", :value " + Edn.value(detail);
    return new Note(instant, timeField(at) + fields);
  }

  private static String timeField(@Nullable Long at) {
    return at == null ? "" : ":time " + at + ", ";
  }
}
