package dev.beforehand.faults.exec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.workloads.RegisterWorkload;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a workload's calls into Maelstrom's requests, and reads what the answers mean. */
final class MaelstromCalls {
  static final int NOT_SUPPORTED = 10;
  static final int TEMPORARILY_UNAVAILABLE = 11;
  static final int KEY_DOES_NOT_EXIST = 20;
  static final int PRECONDITION_FAILED = 22;

  // The errors after which an operation did not happen and never will.
  private static final Set<Long> DEFINITE = Set.of(1L, 10L, 11L, 12L, 14L, 20L, 21L, 22L, 30L);
  private static final Pattern NUMBER = Pattern.compile("0|[1-9]\\d{0,8}");

  /**
   * How a call ended.
   *
   * @param lease in nanoseconds from the call
   * @param code the number of the error, or else -1
   */
  record Completion(
      EventType outcome,
      @Nullable Object result,
      @Nullable Long token,
      @Nullable Long lease,
      long code,
      @Nullable String error) {
    static Completion unanswered(String why) {
      return new Completion(EventType.INFO, null, null, null, -1, why);
    }
  }

  private MaelstromCalls() {}

  /** Maelstrom has no cas from nil, and typed nodes cannot even read one. */
  static boolean canSend(Invocation call) {
    return !isCas(call) || pair(call).get(0) != null;
  }

  static ObjectNode request(Invocation call) {
    ObjectNode body = NodeMessage.body(type(call));
    String key = call.key();
    if (key != null && NUMBER.matcher(key).matches()) {
      // Maelstrom's keys are integers, and many nodes take nothing else.
      body.put("key", Integer.parseInt(key));
    } else if (key != null) {
      body.put("key", key);
    }
    if (isCas(call)) {
      body.set("from", json(pair(call).get(0)));
      body.set("to", json(pair(call).get(1)));
    } else if (call.argument() instanceof LockMode mode) {
      body.put("mode", mode.toString());
    } else if (call.argument() != null) {
      body.set("value", json(call.argument()));
    }
    return body;
  }

  /**
   * What an answer says of its call.
   *
   * @throws BadOutputException if it is no answer to such a call
   */
  static Completion completion(Invocation call, NodeMessage answer) {
    if (answer.type().equals("error")) {
      return error(call, answer);
    }
    if (!answer.type().equals(type(call) + "_ok")) {
      throw new BadOutputException(
          "answered %1$s with neither %1$s_ok nor error".formatted(type(call)), answer);
    }
    Object result =
        switch (call.name()) {
          case Event.STAMP -> requiredInteger(answer, "ts");
          case Event.ACQUIRE, Event.RELEASE, RegisterWorkload.WRITE, RegisterWorkload.CAS -> null;
          default -> value(answer);
        };
    if (!call.name().equals(Event.ACQUIRE)) {
      return new Completion(EventType.OK, result, null, null, -1, null);
    }
    Long lease = optionalInteger(answer, "lease");
    if (lease != null && lease < 0) {
      throw new BadOutputException("gave a negative \"lease\"", answer);
    }
    return new Completion(EventType.OK, null, optionalInteger(answer, "token"), lease, -1, null);
  }

  /** Whether a node may lack this operation, and still be tested by the others. */
  static boolean isOptional(Invocation call) {
    return isCas(call);
  }

  private static Completion error(Invocation call, NodeMessage answer) {
    // Go's library leaves out a code of 0.
    Long given = answer.integer("code");
    long code = given == null ? 0 : given;
    if (code == KEY_DOES_NOT_EXIST && call.name().equals(RegisterWorkload.READ)) {
      return new Completion(EventType.OK, null, null, null, -1, null);
    }
    String text =
        TextFormat.clip(answer.body().path("text").asText(""), NodeMessage.QUOTED_CHARACTERS);
    return new Completion(
        DEFINITE.contains(code) ? EventType.FAIL : EventType.INFO,
        null,
        null,
        null,
        code,
        "error " + code + (text.isEmpty() ? "" : " (" + text + ")"));
  }

  private static @Nullable Object value(NodeMessage answer) {
    Long whole = answer.integer("value");
    return whole != null
        ? whole
        : NodeMessage.JSON.convertValue(answer.body().get("value"), Object.class);
  }

  private static @Nullable Long optionalInteger(NodeMessage answer, String field) {
    return answer.body().hasNonNull(field) ? requiredInteger(answer, field) : null;
  }

  private static long requiredInteger(NodeMessage answer, String field) {
    Long value = answer.integer(field);
    if (value == null) {
      throw new BadOutputException("gave no 64-bit integer as \"" + field + "\"", answer);
    }
    return value;
  }

  private static String type(Invocation call) {
    return call.name().equals(Event.STAMP) ? "ts" : call.name();
  }

  private static boolean isCas(Invocation call) {
    return call.name().equals(RegisterWorkload.CAS)
        && call.argument() instanceof List<?> pair
        && pair.size() == 2;
  }

  private static List<?> pair(Invocation cas) {
    return (List<?>) requireNonNull(cas.argument());
  }

  private static JsonNode json(@Nullable Object value) {
    return NodeMessage.JSON.valueToTree(PlainValues.plain(value));
  }
}
