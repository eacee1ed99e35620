package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.RecordedStates;
import dev.beforehand.reports.text.DataText;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes events and operations in English, in the present tense. */
public final class EventSentences {

  private static final Pattern PLAIN_KEY = Pattern.compile("\\p{L}\\w*");

  private static final Map<String, String> ELECTION_EVENTS =
      Map.of(
          Event.STAND, "starts as a candidate",
          Event.ELECTED, "is elected",
          Event.STEP_DOWN, "steps down",
          Event.WITHDRAW, "stops");

  private static final int MAX_CONTENT = 200;

  private final DisplayOrder order;
  private final History history;
  private final DataText dataText;
  private final boolean ofHandlers;

  public EventSentences(DisplayOrder order) {
    this.order = order;
    history = order.history;
    dataText = order.data();
    ofHandlers =
        history.isFromRuntime()
            && (history.hasMessages() || new RecordedStates(order).areOfHandlers());
  }

  /** The event as a clause, such as "P1 receives ACK from P0". */
  public String event(int event) {
    return who(event) + " " + predicate(event);
  }

  String who(int event) {
    return Wording.process(history.processName(event));
  }

  /** The stamp of an event that has one. */
  public String stamp(int event) {
    return Wording.value(String.valueOf(history.stamp(event)));
  }

  public String message(int event) {
    return Wording.name(Phrases.message(history, event));
  }

  public boolean is(int event, EventType type, String f) {
    return history.type(event) == type && f.equalsIgnoreCase(history.f(event));
  }

  /** What the event's process does. */
  String predicate(int event) {
    String f = Wording.name(Objects.requireNonNullElse(history.f(event), "its call"));
    boolean acquire = f.equalsIgnoreCase(Event.ACQUIRE);
    String lock = lock(history.key(event)) + mode(event);
    Operation call = order.operation(event);
    if (call != null
        && (isRead(call.invoke()) || isWrite(call))
        && history.type(event) == EventType.INVOKE) {
      return "begins to " + access(call, "") + token(call);
    }
    if (call != null && call.isOk() && (isRead(call.invoke()) || isWrite(call))) {
      return completedAccess(call);
    }
    String called = call == null ? f : called(call);
    return switch (history.type(event)) {
      case SEND -> sends(List.of(event), any -> true);
      case RECEIVE ->
          "receives "
              + sent(event)
              + " from "
              + other(event, history.processName(history.sendOf(event)));
      case LOCAL -> local(event);
      case INVOKE ->
          switch (f.toLowerCase(Locale.ROOT)) {
            case Event.ACQUIRE -> "asks for " + lock;
            case Event.RELEASE -> "releases " + lock;
            case Event.STAMP -> "asks for a stamp" + on(history.key(event));
            default -> "calls " + f + data(event) + on(history.key(event));
          };
      case OK ->
          switch (f.toLowerCase(Locale.ROOT)) {
                case Event.ACQUIRE -> "is granted " + lock;
                case Event.RELEASE -> "has released " + lock;
                case Event.STAMP -> "is given the stamp" + data(event);
                default ->
                    "completes " + called + (call == null || hasResult(call) ? outcome(event) : "");
              }
              + tokenAndLease(event);
      case FAIL ->
          (acquire ? "is refused " + lock : "hears that " + called + " failed") + error(event);
      case INFO -> "gets no answer to " + called + error(event);
      case CRASH -> "crashes";
      case RESTART -> "restarts";
    };
  }

  /**
   * What one step sends, with each message once for all its receivers. Of several with one name,
   * only the wanted ones are told with their content, or else the first.
   */
  String sends(List<Integer> events, IntPredicate wanted) {
    Map<String, List<String>> receivers = new LinkedHashMap<>();
    for (int send : events) {
      List<Integer> named =
          events.stream().filter(other -> sent(other).equals(sent(send))).toList();
      List<Integer> told = named.stream().filter(wanted::test).toList();
      boolean withData =
          (told.isEmpty() ? named.subList(0, 1) : told)
              .stream().anyMatch(other -> data(other).equals(data(send)));
      receivers
          .computeIfAbsent(sent(send) + (withData ? data(send) : ""), any -> new ArrayList<>())
          .addAll(history.to(send).stream().map(name -> other(send, name)).toList());
    }
    List<String> clauses =
        receivers.entrySet().stream()
            .map(
                one ->
                    one.getKey()
                        + (one.getValue().isEmpty() ? "" : " to " + Wording.list(one.getValue())))
            .toList();
    return "sends " + Wording.clause(String.join(", and ", clauses));
  }

  /** The operation from call to return, as a clause. */
  String operation(Operation call) {
    boolean access = isRead(call.invoke()) || isWrite(call);
    boolean implied =
        history.extra(call.invoke()).containsKey(Event.IMPLIED) && call.end() != History.NONE;
    if ((access && call.isOk()) || implied) {
      return event(call.end());
    }
    String start =
        access
            ? who(call.invoke()) + " tries to " + access(call, "") + token(call)
            : event(call.invoke());
    boolean acquire = call.f().equals(Event.ACQUIRE);
    int end = call.end();
    long waited = order.position(end).time() - order.position(call.invoke()).time();
    if (acquire && call.isOk() && waited > 0) {
      // The step bears the time of the grant, so it must not read as if the wait began then.
      return "%s is granted %s after waiting %s%s"
          .formatted(
              who(end), lock(call.key()) + mode(end), Durations.format(waited), tokenAndLease(end));
    }
    return start
        + switch (call.outcome()) {
          case OK -> (acquire ? " and is granted it" : result(call)) + tokenAndLease(end);
          case FAIL ->
              (acquire
                      ? " and is refused"
                      : isRefused(call) ? ", which is refused" : ", but the call fails")
                  + error(end);
          case INFO -> ", and the outcome is unknown" + error(end);
          case CRASHED -> ", and crashes before it returns";
          case OPEN -> call.f().equals(Event.RELEASE) ? "" : ", and never gets an answer";
        };
  }

  /** A read or write with its key and value, such as "write 2 to x". The verb gets the ending. */
  private String access(Operation call, String ending) {
    String key = call.key();
    String name =
        key == null
            ? ""
            : (PLAIN_KEY.matcher(key).matches()
                ? " " + Wording.name(key)
                : " \"" + Wording.name(key) + "\"");
    Object argument = history.value(call.invoke());
    String value = argument == null ? "" : " " + Wording.data(argument);
    return isWrite(call)
        ? "write" + ending + value + (key == null ? "" : " to" + name)
        : "read" + ending + name + value;
  }

  private String token(Operation call) {
    long token = history.token(call.invoke());
    return token == History.ABSENT ? "" : " with token " + token;
  }

  private String completedAccess(Operation call) {
    return access(call, "s")
        + (hasResult(call) ? " → " + Wording.data(history.value(call.end())) : "")
        + token(call)
        + tokenAndLease(call.end());
  }

  private static boolean isWrite(Operation call) {
    return call.f().equals(Event.WRITE) || call.f().equals("put");
  }

  /** What was called, with its argument and key, such as "cas [1 2] on "x"". */
  private String called(Operation call) {
    Object argument = history.value(call.invoke());
    return Wording.name(call.f())
        + (argument == null ? "" : " " + Wording.data(argument))
        + on(call.key());
  }

  /** Whether a guarded resource turned away a call that came with a fencing token. */
  public boolean isRefused(Operation call) {
    return call.outcome() == Operation.Outcome.FAIL
        && history.token(call.invoke()) != History.ABSENT
        && (call.f().equals(Event.READ) || call.f().equals(Event.WRITE));
  }

  /** A few words for the operation's bar. */
  public String label(Operation call) {
    Object argument = history.value(call.invoke());
    long token = history.token(call.invoke());
    return Wording.name(call.f())
        + (argument == null ? "" : " " + Wording.data(argument))
        + (call.isOk() && hasResult(call) ? " → " + Wording.data(history.value(call.end())) : "")
        + (token == History.ABSENT ? "" : ", token " + token);
  }

  private String sent(int event) {
    String message = message(event);
    return message.equals(Event.APPLICATION) ? "an application message (" + message + ")" : message;
  }

  /** Whether the event is of a call in shared mode. */
  public boolean isShared(int event) {
    Operation call = order.operation(event);
    return call != null && call.mode(history) == LockMode.SHARED;
  }

  private String mode(int event) {
    return isShared(event) ? " in shared mode" : "";
  }

  private static String lock(@Nullable String key) {
    return key == null ? "the lock" : "the lock \"" + Wording.name(key) + "\"";
  }

  private boolean hasResult(Operation call) {
    Object result = history.value(call.end());
    return isRead(call.invoke())
        || (result != null
            && !call.f().equals(Event.ACQUIRE)
            && !result.equals(history.value(call.invoke())));
  }

  /** A read has a result even when it finds nothing. */
  boolean isRead(int event) {
    return Event.READ.equals(history.f(event)) || "get".equals(history.f(event));
  }

  private String result(Operation call) {
    if (hasResult(call)) {
      return (call.f().equals(Event.STAMP) ? " and is given " : ", which returns ")
          + Wording.data(history.value(call.end()));
    }
    return call.f().equals(Event.RELEASE) ? "" : ", which succeeds";
  }

  private String local(int event) {
    String f = history.f(event);
    Object value = history.value(event);
    if (f == null) {
      String bare =
          history.header().about().containsKey(StampFields.STEPS) ? "ticks" : "has a local event";
      return value == null ? bare : "logs \"" + Wording.value(value) + "\"";
    }
    if (HistoryOrigin.of(history).trace()) {
      return "starts the span \"" + Wording.value(f) + "\"";
    }
    if (value == null && !history.hasMessages() && ELECTION_EVENTS.containsKey(f)) {
      return ELECTION_EVENTS.get(f) + on(history.key(event));
    }
    if (f.equals(Event.TRAFFIC) && value instanceof String predicate) {
      return Wording.clip(predicate, 240);
    }
    if (f.equals(Event.REFUSED) && value == null && !history.hasMessages()) {
      boolean semaphore = history.header().permits().ofLock(history.key(event)) > 1;
      return "is refused "
          + lock(history.key(event))
          + (semaphore ? ", though not all its permits are held" : ", though nobody holds it");
    }
    if (ofHandlers && value == null) {
      return "handles its timer \"" + Wording.value(f) + "\"";
    }
    String verb = f.contains(" ") ? "logs" : "has the event";
    return verb + " \"" + Wording.value(f) + "\"" + data(event) + error(event);
  }

  private String data(int event) {
    Object value = history.value(event);
    long token = history.type(event) == EventType.INVOKE ? history.token(event) : History.ABSENT;
    boolean empty = value == null || Map.of().equals(PlainValues.plain(value));
    return (empty ? "" : " " + Wording.clip(dataText.of(PlainValues.plain(value)), MAX_CONTENT))
        + (token == History.ABSENT ? "" : " with token " + token);
  }

  private String outcome(int event) {
    Object value = history.value(event);
    return value == null && !isRead(event) ? "" : " with " + Wording.data(value);
  }

  private String other(int event, String name) {
    return name.equals(history.processName(event)) ? "itself" : Wording.process(name);
  }

  private static String on(@Nullable String key) {
    return key == null ? "" : " on \"" + Wording.name(key) + "\"";
  }

  private String tokenAndLease(int event) {
    List<String> terms = new ArrayList<>();
    if (history.token(event) != History.ABSENT) {
      terms.add("token " + history.token(event));
    }
    if (history.lease(event) != History.ABSENT) {
      terms.add("a lease of " + Durations.format(history.lease(event)) + " from its call");
    }
    return terms.isEmpty() ? "" : ", with " + Wording.list(terms);
  }

  private String error(int event) {
    Object error = history.event(event).extra().get(Event.ERROR);
    return error == null ? "" : ": " + Wording.value(error);
  }
}
