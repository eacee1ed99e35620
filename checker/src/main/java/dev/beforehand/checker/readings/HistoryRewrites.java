package dev.beforehand.checker.readings;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.IndependentKeys;
import dev.beforehand.histories.JepsenClients;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The histories that a recorder may have meant. Each is empty where the history gives no sign of
 * it, and keeps the numbers of the events.
 */
final class HistoryRewrites {
  private static final Pattern RELEASING =
      Pattern.compile(
          "(?i)((lock|lease)[ _-]?)?(released?|expired?)|unlock(ed)?|(exit|leave)([ _-]?(cs|critical.*))?");

  private HistoryRewrites() {}

  /** With a fail for each ok that says that the operation was refused. */
  static Optional<History> refusalsFailed(Analysis analysis) {
    return rewritten(
        analysis.history(),
        Refusals.among(analysis),
        event -> event.copy(event.process(), EventType.FAIL));
  }

  /**
   * With the call's value on each ok of a write that has another, such as a status or a version.
   */
  static Optional<History> writesAsCalled(Analysis analysis) {
    History history = analysis.history();
    BitSet replies = new BitSet();
    for (Operation call : analysis.operations()) {
      Object argument = history.value(call.invoke());
      if (call.isOk()
          && List.of(Event.WRITE, "put", "append").contains(call.f())
          && argument != null
          && history.value(call.end()) != null
          && !(argument instanceof List)
          && !argument.equals(history.value(call.end()))) {
        replies.set(call.end());
      }
    }
    // An update whose ok has no value takes the call's.
    return rewritten(
        history, replies, event -> event.copy(event.process(), event.type()).value(null));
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
            .filter(call -> hasKey(call) || call.outcome() != Operation.Outcome.FAIL)
            .toList();
    if (calls.stream().noneMatch(HistoryRewrites::hasKey)
        || calls.stream()
            .filter(call -> call.isOk() || !call.f().equals(Event.ACQUIRE))
            .noneMatch(call -> !hasKey(call) && !isUnansweredRead(call))) {
      return Optional.empty();
    }
    BitSet all = new BitSet();
    calls.forEach(call -> records(analysis.history(), call).forEach(all::set));
    return rewritten(
        analysis.history(), all, event -> event.copy(event.process(), event.type()).key(null));
  }

  /** Loggers write an empty text for a key that was not set. */
  private static boolean hasKey(Operation call) {
    return call.key() != null && !call.key().isEmpty();
  }

  private static boolean isUnansweredRead(Operation call) {
    return !call.isOk() && List.of(Event.READ, "get").contains(call.f());
  }

  /** With the keys taken from {@code [key value]} pairs, if every value is a pair. */
  static Optional<History> unwrapped(Analysis analysis) {
    History history = analysis.history();
    BitSet pairs = new BitSet();
    for (int event = 0;
        event < history.size() && !HistoryOrigin.of(history).independent();
        event++) {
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
