package dev.beforehand.checker.doubts;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.jepsen.IndependentKeys;
import dev.beforehand.histories.jepsen.JepsenClients;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
  private static final Pattern RELEASING = Pattern.compile("(?i)released?|unlock(ed)?");

  private HistoryRewrites() {}

  /** With a fail for each ok that says that the operation was refused. */
  static Optional<History> refusalsFailed(Analysis analysis) {
    History history = analysis.history();
    BitSet refused = new BitSet();
    Set<@Nullable Object> answers = new HashSet<>();
    analysis.operations().stream()
        .filter(call -> call.isOk() && call.f().equals(Event.ACQUIRE))
        .forEach(call -> answers.add(history.value(call.end())));
    // Redis's SET NX answers OK or nil, and its SETNX 1 or 0.
    boolean yesOrNo =
        answers.equals(Set.of(0L, 1L))
            || (answers.remove(null)
                && (answers.equals(Set.of(true)) || answers.equals(Set.of("OK"))));
    for (Operation call : analysis.operations()) {
      if (call.isOk() && (isRefusal(history, call) || (yesOrNo && isEmptyGrant(history, call)))) {
        refused.set(call.end());
      }
    }
    return rewritten(history, refused, event -> event.copy(event.process(), EventType.FAIL));
  }

  private static boolean isEmptyGrant(History history, Operation call) {
    Object answer = history.value(call.end());
    return call.f().equals(Event.ACQUIRE)
        && (answer == null || (answer.equals(0L) && history.value(call.invoke()) == null));
  }

  private static boolean isRefusal(History history, Operation call) {
    Object value = history.value(call.end());
    boolean isData =
        List.of(Event.READ, "get", "txn").contains(call.f())
            || (!call.f().equals(Event.ACQUIRE)
                && Objects.equals(value, history.value(call.invoke())));
    return (!isData
            && (saysRefused(value) || (value instanceof Map<?, ?> fields && saysRefused(fields))))
        || saysRefused(history.extra(call.end()))
        || (history.extra(call.end()).get(Event.ERROR) instanceof String error && !error.isBlank());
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

  /** With a call of release for each local event that is named like one. */
  static Optional<History> localEventsReleasing(History history) {
    BitSet releases = new BitSet();
    IntStream.range(0, history.size())
        .filter(event -> history.type(event) == EventType.LOCAL)
        .filter(event -> RELEASING.matcher(String.valueOf(history.f(event))).matches())
        .forEach(releases::set);
    return rewritten(
        history, releases, event -> event.copy(event.process(), EventType.INVOKE).f(Event.RELEASE));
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

  static Optional<History> rewritten(
      History history, BitSet events, Function<Event, Event.Builder> change) {
    return events.isEmpty()
        ? Optional.empty()
        : Optional.of(
            history.rewritten(
                id ->
                    events.get(id) ? change.apply(history.event(id)).build() : history.event(id)));
  }
}
