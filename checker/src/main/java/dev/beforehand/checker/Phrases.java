package dev.beforehand.checker;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns processes, values and events into the phrases that violations and reports use for them. */
public final class Phrases {
  /** A longer name is cut in the middle. */
  public static final int MAX_NAME = 40;

  private static final int MAX_LISTED = 8;
  private static final int MAX_HOLDERS = 20;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  private Phrases() {}

  /** A process in a sentence, where a bare number would not read as one. */
  public static String process(String name) {
    return (NUMBER.matcher(name).matches() ? "process " : "") + TextFormat.clip(name, MAX_NAME);
  }

  /** The event's process in a sentence. */
  public static String who(History history, int event) {
    return process(history.processName(event));
  }

  /** The lock of this key in a sentence. */
  public static String lock(@Nullable String key) {
    return key == null ? "the lock" : "the lock \"" + key + "\"";
  }

  /** The processes of these holds, such as "P0, P1 and P2". */
  public static String holders(History history, List<Hold> holds) {
    Stream<String> named =
        holds.stream().limit(MAX_HOLDERS).map(hold -> who(history, hold.grant()));
    int others = holds.size() - MAX_HOLDERS;
    return TextFormat.list(
        Stream.concat(
                named, others > 0 ? Stream.of(TextFormat.count(others, "other")) : Stream.of())
            .toList());
  }

  /** What follows the lock's name in a sentence about this hold: its mode, if that is shared. */
  public static String mode(Hold hold) {
    return hold.shared() ? " in shared mode" : "";
  }

  /** A plain value in a sentence, such as "nil" or "[5 2]". */
  public static String value(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Phrases::value).collect(Collectors.joining(" ", "[", "]"));
    }
    if (value instanceof BigDecimal number) {
      return number.toString();
    }
    return value == null
        ? "nil"
        : value instanceof Long ? value.toString() : PlainValues.json(value);
  }

  /** The event as a noun phrase, such as "P1's receipt of ACK from P0". */
  public static String event(History history, int event) {
    String f = history.f(event);
    String what =
        switch (history.type(event)) {
          case SEND -> "send of " + message(history, event);
          case RECEIVE ->
              "receipt of %s from %s"
                  .formatted(message(history, event), who(history, history.sendOf(event)));
          case LOCAL -> f == null ? "local event" : "local event \"" + f + "\"";
          case INVOKE -> "call of " + f;
          case OK, FAIL, INFO -> history.type(event) + (f == null ? "" : " of " + f);
          case CRASH, RESTART -> history.type(event).toString();
        };
    return who(history, event) + "'s " + what;
  }

  /** The names of these calls and local events, each once and with its first place. */
  public static String kindsOfEvent(History history, IntStream events) {
    Map<String, String> places = new LinkedHashMap<>();
    events.forEach(
        event -> {
          String name = TextFormat.clip(Objects.requireNonNullElse(history.f(event), ""), MAX_NAME);
          String kind = history.type(event) == EventType.LOCAL ? "the local event " + name : name;
          places.computeIfAbsent(kind.strip(), any -> history.location(event));
        });
    return places.entrySet().stream()
            .limit(MAX_LISTED)
            .map(kind -> kind.getKey() + " (" + kind.getValue() + ")")
            .collect(Collectors.joining(", "))
        + (places.size() > MAX_LISTED ? " and " + (places.size() - MAX_LISTED) + " more" : "");
  }

  /** The kind of message that a send or receipt is about, or else its id. */
  public static String message(History history, int event) {
    int send = history.type(event) == EventType.RECEIVE ? history.sendOf(event) : event;
    String f = history.f(send) != null ? history.f(send) : history.f(event);
    return f != null ? f : "message " + history.event(send).message();
  }
}
