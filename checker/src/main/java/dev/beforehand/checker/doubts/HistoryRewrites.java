package dev.beforehand.checker.doubts;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.jepsen.IndependentKeys;
import dev.beforehand.histories.jepsen.JepsenClients;
import dev.beforehand.histories.util.PlainValues;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The histories that a recorder may have meant. Each is empty where the history gives no sign of
 * it, and keeps the numbers of the events.
 */
final class HistoryRewrites {
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(?i)false|no|busy|denied|refused|rejected|fail(ed|ure)?|error|time[d _-]*out");
  private static final Pattern OUTCOME_FIELD =
      Pattern.compile("(?i)ok|success|succeeded|acquired|granted|locked|result|status|outcome");
  private static final Pattern KEY_FIELD =
      Pattern.compile("(?i)(lock|mutex|resource|register|object|key)[_-]?(name|id)?|path");

  private HistoryRewrites() {}

  /** With a fail for each ok that says that the operation was refused. */
  static Optional<History> refusalsFailed(Analysis analysis) {
    History history = analysis.history();
    BitSet refused = new BitSet();
    for (Operation call : analysis.operations()) {
      if (call.isOk() && isRefusal(history, call)) {
        refused.set(call.end());
      }
    }
    return rewritten(history, refused, event -> event.copy(event.process(), EventType.FAIL));
  }

  private static boolean isRefusal(History history, Operation call) {
    Object value = history.value(call.end());
    boolean isData =
        List.of(Event.READ, "get", "txn").contains(call.f())
            || Objects.equals(value, history.value(call.invoke()));
    return (!isData
            && (saysRefused(value) || (value instanceof Map<?, ?> fields && saysRefused(fields))))
        || saysRefused(history.extra(call.end()));
  }

  private static boolean saysRefused(@Nullable Object value) {
    return Boolean.FALSE.equals(value)
        || (value instanceof String text && REFUSAL.matcher(text).matches());
  }

  private static boolean saysRefused(Map<?, ?> fields) {
    return fields.entrySet().stream()
        .anyMatch(
            field ->
                OUTCOME_FIELD.matcher(String.valueOf(field.getKey())).matches()
                    && saysRefused(field.getValue()));
  }

  /**
   * With a release for each call of an unknown name that a holder makes, if its name suggests one
   * or the holder never releases otherwise.
   */
  static Optional<History> unknownCallsReleasing(Analysis analysis) {
    History history = analysis.history();
    Map<Integer, Integer> unreleasedFrom = new HashMap<>();
    analysis.locks().stream()
        .flatMap(lock -> lock.holds().stream())
        .filter(hold -> hold.isOpen() || hold.crashed())
        .forEach(
            hold -> unreleasedFrom.merge(history.process(hold.grant()), hold.grant(), Math::min));
    BitSet releases = new BitSet();
    for (Operation call : analysis.operations()) {
      if (OperationCoverage.looksLikeLocking(call.f())
          || (OperationCoverage.isForeign(call.f())
              && call.invoke()
                  > unreleasedFrom.getOrDefault(
                      history.process(call.invoke()), Integer.MAX_VALUE))) {
        records(history, call).forEach(releases::set);
      }
    }
    return rewritten(
        history, releases, event -> event.copy(event.process(), event.type()).f(Event.RELEASE));
  }

  /** With all operations on one key, if some have a key and others none. */
  static Optional<History> onOneKey(Analysis analysis, Predicate<Operation> judged) {
    List<Operation> calls =
        analysis.operations().stream()
            .filter(judged)
            .filter(call -> call.key() != null || call.outcome() != Operation.Outcome.FAIL)
            .toList();
    if (calls.stream().allMatch(call -> call.key() == null)
        || calls.stream()
            .filter(call -> call.isOk() || !call.f().equals(Event.ACQUIRE))
            .noneMatch(call -> call.key() == null && !isUnansweredRead(call))) {
      return Optional.empty();
    }
    BitSet all = new BitSet();
    calls.forEach(call -> records(analysis.history(), call).forEach(all::set));
    return rewritten(
        analysis.history(), all, event -> event.copy(event.process(), event.type()).key(null));
  }

  private static boolean isUnansweredRead(Operation call) {
    return !call.isOk() && List.of(Event.READ, "get").contains(call.f());
  }

  /** With the keys taken from {@code [key value]} pairs, if every value is a pair. */
  static Optional<History> unwrapped(Analysis analysis) {
    History history = analysis.history();
    BitSet pairs = new BitSet();
    for (int event = 0; event < history.size() && !history.origin().independent(); event++) {
      if (history.type(event).isOperation()
          && history.value(event) instanceof List<?> pair
          && pair.size() == 2) {
        pairs.set(event);
      } else if (history.value(event) != null
          && (history.type(event) == EventType.INVOKE || history.type(event) == EventType.OK)) {
        return Optional.empty();
      }
    }
    return rewritten(
        history,
        pairs,
        event -> IndependentKeys.unwrapped(event).copy(event.process(), event.type()));
  }

  /** A field for display that seems to name the lock or register, where no operation has a key. */
  static Optional<String> fieldLikeAKey(Analysis analysis) {
    if (analysis.operations().stream().anyMatch(call -> call.key() != null)) {
      return Optional.empty();
    }
    return analysis.operations().stream()
        .flatMap(call -> analysis.history().extra(call.invoke()).keySet().stream())
        .distinct()
        .filter(KEY_FIELD.asMatchPredicate())
        .findFirst();
  }

  static History keyedBy(History history, String field) {
    return history.rewritten(
        id -> {
          Event event = history.event(id);
          Object key = event.extra().get(field);
          return event
              .copy(event.process(), event.type())
              .key(key == null ? null : PlainValues.text(key))
              .build();
        });
  }

  /** With one process for each of Jepsen's clients, however often it was renumbered. */
  static Optional<History> byClient(History history) {
    Map<String, String> firsts = JepsenClients.firstProcesses(history);
    BitSet renumbered = new BitSet();
    IntStream.range(0, history.size())
        .filter(event -> firsts.containsKey(history.processName(event)))
        .forEach(renumbered::set);
    return rewritten(
        history,
        renumbered,
        event -> event.copy(requireNonNull(firsts.get(event.process())), event.type()));
  }

  private static IntStream records(History history, Operation call) {
    return IntStream.of(call.invoke(), call.end())
        .filter(event -> event != History.NONE && history.type(event).isOperation());
  }

  private static Optional<History> rewritten(
      History history, BitSet events, Function<Event, Event.Builder> change) {
    return events.isEmpty()
        ? Optional.empty()
        : Optional.of(
            history.rewritten(
                id ->
                    events.get(id) ? change.apply(history.event(id)).build() : history.event(id)));
  }
}
