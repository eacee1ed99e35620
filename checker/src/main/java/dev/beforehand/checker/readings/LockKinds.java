package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JepsenClients;
import dev.beforehand.histories.LockMode;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the signs of a read-write lock or a semaphore that are not in the format's own words. */
final class LockKinds {
  /** How many permits the semaphore of Jepsen's Hazelcast test has. */
  static final int HAZELCAST_PERMITS = 2;

  private static final Pattern MODE_FIELD = Pattern.compile("(?i)(lock[_-]?)?(mode|kind|type)");
  private static final Pattern SHARED = Pattern.compile("(?i)shared?|read(er)?|[rs]");
  private static final Pattern PERMITS_FIELD =
      Pattern.compile("(?i)((max|num|n|total)[_-]?)?permits|capacity|max[_-]?(holders|leases)");
  private static final Pattern AMOUNT_FIELD = Pattern.compile("(?i)permits|count|weight|amount|n");
  private static final Pattern SEMAPHORE = Pattern.compile("(?i)semaphore");

  private LockKinds() {}

  /** With the mode shared on each call that seems to be a reader's. */
  static Optional<History> withSharedModes(Analysis analysis) {
    History history = analysis.history();
    BitSet shared = new BitSet();
    for (Operation call : analysis.operations()) {
      if ((call.f().equals(Event.ACQUIRE) || call.f().equals(Event.RELEASE))
          && call.mode(history) == null
          && details(history, call).anyMatch(LockKinds::saysShared)) {
        shared.set(call.invoke());
      }
    }
    return HistoryRewrites.rewritten(
        history, shared, event -> event.copy(event.process(), event.type()).mode(LockMode.SHARED));
  }

  private static boolean saysShared(Object value) {
    return value instanceof Map<?, ?> fields
        ? Boolean.TRUE.equals(fields.get("shared"))
            || valuesOf(fields, MODE_FIELD).anyMatch(LockKinds::saysShared)
        : value instanceof String text && SHARED.matcher(text).matches();
  }

  /** Whether a lock without permits is called a semaphore, or a field speaks of its permits. */
  static boolean mayHavePermits(Analysis analysis) {
    History history = analysis.history();
    List<Operation> requests =
        analysis.locks().stream()
            .filter(LockLog::isMutex)
            .flatMap(lock -> lock.requests().stream())
            .toList();
    boolean noneGiven = analysis.locks().stream().allMatch(lock -> lock.permits() == 0);
    return (!requests.isEmpty() && noneGiven && saysPermits(history.header().about()))
        || requests.stream()
            .anyMatch(
                call ->
                    saysPermits(String.valueOf(call.key()))
                        || details(history, call).anyMatch(LockKinds::saysPermits));
  }

  private static boolean saysPermits(Object value) {
    return value instanceof Map<?, ?> fields
        ? valuesOf(fields, PERMITS_FIELD).anyMatch(count -> !count.equals(1L))
            || fields.values().stream().anyMatch(any -> any != null && saysPermits(any))
        : value instanceof String text && SEMAPHORE.matcher(text).find();
  }

  /**
   * In Jepsen's Hazelcast test, each grant names its client and call, and only a lock's has a valid
   * fence.
   */
  static boolean isHazelcastSemaphore(Analysis analysis) {
    History history = analysis.history();
    return history.isFromJepsen()
        && analysis.hasGrant()
        && analysis.locks().stream().allMatch(LockLog::isMutex)
        && analysis.locks().stream()
            .flatMap(lock -> lock.holds().stream())
            .allMatch(
                hold ->
                    JepsenClients.client(history, hold.grant()) != null
                        && history.value(hold.grant()) instanceof Map<?, ?> fields
                        && fields.containsKey("uid")
                        && history.token(hold.grant()) == History.ABSENT);
  }

  /** Whether an acquire of a semaphore has a number that may be of the permits that it takes. */
  static boolean mayTakeSeveralPermits(Analysis analysis) {
    return analysis.locks().stream()
        .filter(LockLog::isSemaphore)
        .flatMap(lock -> lock.holds().stream())
        .flatMap(hold -> details(analysis.history(), hold.request()))
        .flatMap(
            value ->
                value instanceof Map<?, ?> fields ? valuesOf(fields, AMOUNT_FIELD) : Stream.of())
        .anyMatch(amount -> amount instanceof Long count && count > 1);
  }

  /** The values and the other fields of a call and of its ok. */
  private static Stream<Object> details(History history, Operation call) {
    return (call.isOk() ? Stream.of(call.invoke(), call.end()) : Stream.of(call.invoke()))
        .flatMap(
            event -> Stream.concat(Stream.of(history.extra(event)), present(history.value(event))));
  }

  private static Stream<Object> valuesOf(Map<?, ?> fields, Pattern names) {
    return fields.entrySet().stream()
        .filter(field -> names.matcher(String.valueOf(field.getKey())).matches())
        .flatMap(field -> present(field.getValue()));
  }

  private static Stream<Object> present(@Nullable Object value) {
    return value == null ? Stream.of() : Stream.of(value);
  }
}
