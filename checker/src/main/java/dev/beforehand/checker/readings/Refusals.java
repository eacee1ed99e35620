package dev.beforehand.checker.readings;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the oks whose answer may mean that the operation was refused. */
final class Refusals {
  private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");
  private static final Pattern NEGATIVE =
      Pattern.compile(
          "(?i)false|no|not|nok|nack|e?busy|denied|refused|rejected|fail(ed|ure)?|err(or)?|timeout"
              + "|timed|already|other|another|conflict|contended|unavailable|taken|would|eagain");
  private static final Pattern OUTCOME_FIELD =
      Pattern.compile(
          "(?i)(.*\\.)?(ok|success|succeeded|acquired|granted|locked|applied|swapped|result|outcome"
              + "|status([_-]?code)?|code)");
  private static final Pattern ERROR_FIELD = Pattern.compile("(?i)(.*\\.)?(err(or)?|exception)");
  private static final String VALUE = "value";

  private Refusals() {}

  /** The numbers of those events. */
  static BitSet among(Analysis analysis) {
    History history = analysis.history();
    BitSet refused = new BitSet();
    for (Operation call : analysis.operations()) {
      if (call.isOk() && saysNo(history, call)) {
        refused.set(call.end());
      }
    }
    addEmptyAnswers(analysis, refused);
    return refused;
  }

  private static boolean saysNo(History history, Operation call) {
    boolean isData =
        List.of(Event.READ, "get", "txn").contains(call.f())
            || (!call.f().equals(Event.ACQUIRE)
                && Objects.equals(history.value(call.end()), history.value(call.invoke())));
    return answer(history, call).entrySet().stream()
        .filter(field -> !isData || !field.getKey().startsWith(VALUE))
        .anyMatch(field -> saysNo(field.getKey(), field.getValue()));
  }

  private static boolean saysNo(String field, Object value) {
    if (ERROR_FIELD.matcher(field).matches()) {
      return value instanceof String error ? !error.isBlank() : value.equals(true);
    }
    if (!field.equals(VALUE) && !OUTCOME_FIELD.matcher(field).matches()) {
      return false;
    }
    if (value instanceof Long code) {
      // In a field for it, HTTP's codes for errors.
      return !field.equals(VALUE) && code >= 400 && code < 600;
    }
    return value.equals(false)
        || (value instanceof String text
            && Arrays.stream(WORD_BREAK.split(text, -1)).anyMatch(NEGATIVE.asMatchPredicate()));
  }

  /**
   * Adds each ok of acquire that has nothing, or false, where other grants have something. Redis's
   * SET NX answers OK or nil, and its SETNX 1 or 0. Unless the answers are only yes and no, the
   * process must also have left the lock unreleased.
   */
  private static void addEmptyAnswers(Analysis analysis, BitSet refused) {
    History history = analysis.history();
    List<Operation> grants =
        analysis.operations().stream()
            .filter(call -> call.isOk() && call.f().equals(Event.ACQUIRE))
            .toList();
    Set<@Nullable Object> values = new HashSet<>();
    Set<String> affirmed = new HashSet<>();
    boolean answered = false;
    for (Operation grant : grants) {
      Object value = history.value(grant.end());
      values.add(value);
      answered |= history.value(grant.invoke()) == null && !isEmpty(value);
      answer(history, grant).entrySet().stream()
          .filter(field -> field.getValue().equals(true))
          .forEach(field -> affirmed.add(field.getKey()));
    }
    boolean yesOrNo =
        values.equals(Set.of(0L, 1L))
            || (values.remove(null)
                && (values.equals(Set.of(true)) || values.equals(Set.of("OK"))));
    BitSet released = released(analysis);
    for (Operation grant : grants) {
      Object value = history.value(grant.end());
      boolean empty = isEmpty(value) && (value == null || history.value(grant.invoke()) == null);
      Map<String, Object> answer = answer(history, grant);
      if ((empty && yesOrNo)
          || (!released.get(grant.end())
              && ((empty && answered)
                  || affirmed.stream()
                      .anyMatch(field -> Boolean.FALSE.equals(answer.get(field)))))) {
        refused.set(grant.end());
      }
    }
  }

  private static boolean isEmpty(@Nullable Object value) {
    return value == null
        || value.equals(false)
        || value.equals("")
        || (value instanceof Long number && number <= 0)
        || (value instanceof List<?> parts && (parts.isEmpty() || isEmpty(parts.get(0))));
  }

  /** The oks of acquire after which the process's next call on that lock is a release. */
  private static BitSet released(Analysis analysis) {
    record Holder(int process, @Nullable String key) {}
    Map<Holder, Operation> latest = new HashMap<>();
    BitSet released = new BitSet();
    for (Operation call : analysis.operations()) {
      if (call.f().equals(Event.ACQUIRE) || call.f().equals(Event.RELEASE)) {
        Operation before =
            latest.put(new Holder(analysis.history().process(call.invoke()), call.key()), call);
        if (before != null && before.isOk() && call.f().equals(Event.RELEASE)) {
          released.set(before.end());
        }
      }
    }
    return released;
  }

  /** All that an ok says, by field. */
  private static Map<String, Object> answer(History history, Operation call) {
    Map<String, @Nullable Object> fields = new HashMap<>(history.extra(call.end()));
    fields.put(VALUE, history.value(call.end()));
    return PlainValues.leaves(fields);
  }
}
