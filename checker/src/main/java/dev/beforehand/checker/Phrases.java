package dev.beforehand.checker;

import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;

/** Names events in sentences. */
public final class Phrases {
  private Phrases() {}

  /** The event as a noun phrase, such as "P1's receipt of ACK from P0". */
  public static String event(History history, int event) {
    String f = history.f(event);
    String what =
        switch (history.type(event)) {
          case SEND -> "send of " + message(history, event);
          case RECEIVE ->
              "receipt of %s from %s"
                  .formatted(message(history, event), history.processName(history.sendOf(event)));
          case LOCAL -> f == null ? "local event" : "local event \"" + f + "\"";
          case INVOKE -> "call of " + f;
          case OK, FAIL, INFO -> history.type(event) + (f == null ? "" : " of " + f);
          case CRASH, RESTART -> history.type(event).toString();
        };
    return history.processName(event) + "'s " + what;
  }

  /** The kind of message that a send or receipt is about, or else its id. */
  public static String message(History history, int event) {
    int send = history.type(event) == EventType.RECEIVE ? history.sendOf(event) : event;
    String f = history.f(send) != null ? history.f(send) : history.f(event);
    return f != null ? f : "message " + history.event(send).message();
  }
}
