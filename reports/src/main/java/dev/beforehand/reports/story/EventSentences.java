package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says what events and operations did, in the present tense. */
public final class EventSentences {

  private EventSentences() {}

  /** The event as a clause, such as "P1 receives ACK from P0". */
  static String event(History history, int event) {
    return who(history, event) + " " + predicate(history, event);
  }

  static String who(History history, int event) {
    return Wording.process(history.processName(event));
  }

  public static String message(History history, int event) {
    return Wording.name(Phrases.message(history, event));
  }

  public static boolean is(History history, int event, EventType type, String f) {
    return history.type(event) == type && f.equalsIgnoreCase(history.f(event));
  }

  /** What the event's process does. */
  static String predicate(History history, int event) {
    String f = Wording.name(Objects.requireNonNullElse(history.f(event), "its call"));
    boolean acquire = f.equalsIgnoreCase(Event.ACQUIRE);
    String lock = lock(history.key(event));
    return switch (history.type(event)) {
      case SEND -> "sends " + sent(history, event) + data(history, event) + to(history, event);
      case RECEIVE ->
          "receives "
              + sent(history, event)
              + " from "
              + other(history, event, history.processName(history.sendOf(event)));
      case LOCAL -> local(history, event);
      case INVOKE ->
          switch (f.toLowerCase(Locale.ROOT)) {
            case Event.ACQUIRE -> "asks for " + lock;
            case Event.RELEASE -> "releases " + lock;
            case Event.STAMP -> "asks for a stamp" + on(history.key(event));
            default -> "calls " + f + data(history, event) + on(history.key(event));
          };
      case OK ->
          switch (f.toLowerCase(Locale.ROOT)) {
                case Event.ACQUIRE -> "is granted " + lock;
                case Event.STAMP -> "is given the stamp" + data(history, event);
                default -> "completes " + f + outcome(history, event);
              }
              + tokenAndLease(history, event);
      case FAIL ->
          (acquire ? "is refused " + lock : "hears that " + f + " failed") + error(history, event);
      case INFO -> "gets no answer to " + f + error(history, event);
      case CRASH -> "crashes";
      case RESTART -> "restarts";
    };
  }

  /** The operation from call to return, as a clause. */
  static String operation(DisplayOrder order, Operation call) {
    History history = order.history;
    String start = event(history, call.invoke());
    boolean acquire = call.f().equals(Event.ACQUIRE);
    int end = call.end();
    long waited = order.position(end).time() - order.position(call.invoke()).time();
    if (acquire && call.isOk() && waited > 0) {
      // The step bears the time of the grant, so it must not read as if the wait began then.
      return "%s is granted %s after waiting %s%s"
          .formatted(
              who(history, end),
              lock(call.key()),
              Durations.format(waited),
              tokenAndLease(history, end));
    }
    return start
        + switch (call.outcome()) {
          case OK ->
              (acquire ? " and is granted it" : result(history, call))
                  + tokenAndLease(history, end);
          case FAIL ->
              (acquire
                      ? " and is refused"
                      : isRefused(history, call) ? ", which is refused" : ", but the call fails")
                  + error(history, end);
          case INFO -> ", and the outcome is unknown" + error(history, end);
          case CRASHED -> ", and crashes before it returns";
          case OPEN -> call.f().equals(Event.RELEASE) ? "" : ", and never gets an answer";
        };
  }

  /** Whether a guarded resource turned away a call that came with a fencing token. */
  public static boolean isRefused(History history, Operation call) {
    return call.outcome() == Operation.Outcome.FAIL
        && history.token(call.invoke()) != History.ABSENT
        && (call.f().equals(Event.READ) || call.f().equals(Event.WRITE));
  }

  /** A few words for the operation's bar. */
  public static String label(History history, Operation call) {
    Object argument = history.value(call.invoke());
    long token = history.token(call.invoke());
    return Wording.name(call.f())
        + (argument == null ? "" : " " + Wording.data(argument))
        + (call.isOk() && hasResult(history, call)
            ? " → " + Wording.data(history.value(call.end()))
            : "")
        + (token == History.ABSENT ? "" : ", token " + token);
  }

  private static String sent(History history, int event) {
    String message = message(history, event);
    return message.equals(Event.APPLICATION) ? "an application message (" + message + ")" : message;
  }

  private static String lock(@Nullable String key) {
    return key == null ? "the lock" : "the lock \"" + Wording.name(key) + "\"";
  }

  private static boolean hasResult(History history, Operation call) {
    Object result = history.value(call.end());
    return isRead(history, call.invoke())
        || (result != null
            && !call.f().equals(Event.ACQUIRE)
            && !result.equals(history.value(call.invoke())));
  }

  /** A read has a result even when it finds nothing. */
  private static boolean isRead(History history, int event) {
    return Event.READ.equals(history.f(event)) || "get".equals(history.f(event));
  }

  private static String result(History history, Operation call) {
    if (hasResult(history, call)) {
      return (call.f().equals(Event.STAMP) ? " and is given " : ", which returns ")
          + Wording.data(history.value(call.end()));
    }
    return call.f().equals(Event.RELEASE) ? "" : ", which succeeds";
  }

  private static String local(History history, int event) {
    String f = history.f(event);
    Object value = history.value(event);
    if (f == null) {
      return value == null ? "has a local event" : "logs \"" + Wording.value(value) + "\"";
    }
    String verb = f.contains(" ") ? "logs" : "has the event";
    return verb + " \"" + Wording.value(f) + "\"" + data(history, event) + error(history, event);
  }

  private static String data(History history, int event) {
    Object value = history.value(event);
    long token = history.type(event) == EventType.INVOKE ? history.token(event) : History.ABSENT;
    return (value == null ? "" : " " + Wording.data(value))
        + (token == History.ABSENT ? "" : " with token " + token);
  }

  private static String outcome(History history, int event) {
    Object value = history.value(event);
    return value == null && !isRead(history, event) ? "" : " with " + Wording.data(value);
  }

  private static String to(History history, int event) {
    List<String> targets =
        history.to(event).stream().map(name -> other(history, event, name)).toList();
    return targets.isEmpty() ? "" : " to " + Wording.list(targets);
  }

  private static String other(History history, int event, String name) {
    return name.equals(history.processName(event)) ? "itself" : Wording.process(name);
  }

  private static String on(@Nullable String key) {
    return key == null ? "" : " on \"" + Wording.name(key) + "\"";
  }

  private static String tokenAndLease(History history, int event) {
    List<String> terms = new ArrayList<>();
    if (history.token(event) != History.ABSENT) {
      terms.add("token " + history.token(event));
    }
    if (history.lease(event) != History.ABSENT) {
      terms.add("a lease of " + Durations.format(history.lease(event)) + " from its call");
    }
    return terms.isEmpty() ? "" : ", with " + Wording.list(terms);
  }

  private static String error(History history, int event) {
    Object error = history.event(event).extra().get(Event.ERROR);
    return error == null ? "" : ": " + Wording.value(error);
  }
}
