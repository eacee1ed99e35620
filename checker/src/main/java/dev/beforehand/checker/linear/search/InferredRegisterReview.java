package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.linear.Budget;
import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.LinearizabilityWitness;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reviews a violation of a register or store that was only inferred from the operations' names. It
 * stands if the values look like a register's, and no other initial value removes it.
 */
public final class InferredRegisterReview {
  private static final int MAX_CANDIDATES = 16;
  private static final Set<Object> USUAL_FIRST_VALUES = Set.of(0L, "", false, "0");

  private final Analysis analysis;
  private final History history;
  private final BuiltInModel<?, ?> model;
  private final Budget budget;
  private final int width;
  private final long start = System.nanoTime();

  public InferredRegisterReview(
      Analysis analysis, BuiltInModel<?, ?> model, Budget budget, int width) {
    this.analysis = analysis;
    this.history = analysis.history();
    this.model = model;
    this.budget = budget;
    this.width = width;
  }

  /** A violation that stands, or else an unknown finding. */
  public Finding review(Finding violated, boolean initialGiven) {
    String unlike = whyNoRegister(stuck(violated.violations().get(0)), initialGiven);
    if (unlike != null) {
      return Finding.unknown(
          "nothing shows that the model is %s, as %s, and there is no model for a counter, a set or a bank; give --model if it is"
              .formatted(model.name(), unlike));
    }
    if (initialGiven) {
      return violated;
    }
    // The keys that are known to fail come first.
    Map<@Nullable String, List<Operation>> byKey = new LinkedHashMap<>();
    violated
        .violations()
        .forEach(violation -> byKey.put(stuck(violation).key(), new ArrayList<>()));
    Set<@Nullable String> failing = new HashSet<>(byKey.keySet());
    analysis
        .operations()
        .forEach(call -> byKey.computeIfAbsent(call.key(), key -> new ArrayList<>()).add(call));
    Object excuse = null;
    for (Map.Entry<@Nullable String, List<Operation>> key : byKey.entrySet()) {
      List<Operation> calls = key.getValue();
      if (!failing.contains(key.getKey()) && search(calls, null).verdict() != Verdict.VIOLATED) {
        continue;
      }
      Optional<Object> first =
          candidates(calls).stream()
              .filter(value -> search(calls, value).verdict() != Verdict.VIOLATED)
              .findFirst();
      if (first.isEmpty()) {
        return excuse == null ? violated : search(calls, null);
      }
      excuse = excuse == null ? first.get() : excuse;
    }
    return Finding.unknown(
        "%s, but not for certain if the initial value is %s; give --initial %2$s if so, and --initial nil if not"
            .formatted(violated.summary(), ValueLabels.value(excuse)));
  }

  private static Operation stuck(Violation violation) {
    return ((LinearizabilityWitness) violation.witness()).stuck().operation();
  }

  private Finding search(List<Operation> calls, @Nullable Object initial) {
    Budget left = new Budget(budget.time().minusNanos(System.nanoTime() - start), budget.bytes());
    return PerKeySearch.check(analysis, calls, Models.named(model.name(), initial), left, width);
  }

  private @Nullable String whyNoRegister(Operation stuck, boolean initialGiven) {
    Call unplaced = CallReader.call(history, stuck);
    if (stuck.f().equals(Event.READ)
        && unplaced.argument() instanceof String argument
        && !argument.equals(unplaced.result())) {
      return "the read at " + history.location(stuck.invoke()) + " has an argument";
    }
    Set<String> readTexts = new HashSet<>();
    Set<@Nullable Object> read = new HashSet<>(model.valuesRead(unplaced));
    read.forEach(value -> readTexts.add(String.valueOf(value)));
    boolean writtenAsRead = false;
    boolean writtenAsOtherType = false;
    boolean written = false;
    boolean collections = false;
    for (Operation operation : analysis.operations()) {
      Call call = CallReader.call(history, operation);
      for (Object value : model.valuesWritten(call)) {
        written = true;
        writtenAsRead |= read.contains(value);
        writtenAsOtherType |= readTexts.contains(String.valueOf(value));
        collections |= isCollection(value);
      }
      if (List.of(Event.WRITE, "put").contains(call.f())
          && call.argument() != null
          && call.result() != null
          && call.argument().getClass() != call.result().getClass()) {
        return "the ok at "
            + history.location(operation.end())
            + " has another kind of value than was written";
      }
    }
    if (writtenAsOtherType && !writtenAsRead) {
      return "a number is written or read as a string";
    }
    if (!collections
        && model.valuesRead(CallReader.call(history, stuck)).stream()
            .anyMatch(InferredRegisterReview::isCollection)) {
      return "a read returns a collection, and none is written";
    }
    return written
            || initialGiven
            || analysis.operations().stream()
                    .filter(Operation::isOk)
                    .flatMap(call -> model.valuesRead(CallReader.call(history, call)).stream())
                    .distinct()
                    .limit(2)
                    .count()
                < 2
            || stuck.key() != null
        ? null
        : "its value changes, and nothing is written";
  }

  private static boolean isCollection(@Nullable Object value) {
    return value instanceof Collection || value instanceof Map;
  }

  /**
   * The first values that were seen of one key. One that a failed update had just tried to write is
   * better explained by that update, unless stores often start with it.
   */
  private List<Object> candidates(List<Operation> calls) {
    RealTimeOrder time = analysis.realTime().orElseThrow();
    Map<@Nullable Object, Long> refusedAt = new HashMap<>();
    long overwritten = Long.MAX_VALUE;
    for (Operation call : calls) {
      if (call.outcome() == Operation.Outcome.FAIL) {
        model
            .valuesWritten(CallReader.call(history, call))
            .forEach(value -> refusedAt.merge(value, time.at(call.invoke()), Math::min));
      } else if (call.isOk() && List.of(Event.WRITE, "put").contains(call.f())) {
        overwritten = Math.min(overwritten, time.at(call.end()));
      }
    }
    long latest = overwritten;
    List<Operation> early =
        calls.stream()
            .filter(
                call ->
                    call.outcome() != Operation.Outcome.FAIL && time.at(call.invoke()) <= latest)
            .sorted(Comparator.comparingLong(call -> time.at(call.invoke())))
            .toList();
    Set<Object> values = new LinkedHashSet<>();
    for (Operation call : early) {
      for (Object value : model.valuesRead(CallReader.call(history, call))) {
        if (value != null
            && values.size() < MAX_CANDIDATES
            && (USUAL_FIRST_VALUES.contains(value)
                || !call.isOk()
                || refusedAt.getOrDefault(value, Long.MAX_VALUE) > time.at(call.end()))) {
          values.add(withoutAppended(value, early));
        }
      }
    }
    return List.copyOf(values);
  }

  /** A string without the ends that appends gave it. */
  private Object withoutAppended(Object value, List<Operation> calls) {
    if (!(value instanceof String text)) {
      return value;
    }
    int end = text.length();
    for (int before = -1; before != end; ) {
      before = end;
      for (Operation call : calls) {
        if (call.f().equals("append")
            && history.value(call.invoke()) instanceof String tail
            && text.startsWith(tail, end - tail.length())) {
          end -= tail.length();
        }
      }
    }
    return text.substring(0, end);
  }
}
