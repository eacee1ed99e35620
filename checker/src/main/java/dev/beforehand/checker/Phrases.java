package dev.beforehand.checker;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.regex.Pattern;

/** Names events in sentences. */
public final class Phrases {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  private Phrases() {}

  /** A process in a sentence, where a bare number would not read as one. */
  public static String process(String name) {
    return NUMBER.matcher(name).matches() ? "process " + name : name;
  }

  /** The event's process in a sentence. */
  public static String who(History history, int event) {
    return process(history.processName(event));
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

  /** The kind of message that a send or receipt is about, or else its id. */
  public static String message(History history, int event) {
    int send = history.type(event) == EventType.RECEIVE ? history.sendOf(event) : event;
    String f = history.f(send) != null ? history.f(send) : history.f(event);
    return f != null ? f : "message " + history.event(send).message();
  }
}
