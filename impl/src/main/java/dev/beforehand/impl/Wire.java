package dev.beforehand.impl;

import dev.beforehand.histories.util.PlainValues;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The form of a workload's calls as messages of Maelstrom's protocol, for programs in any language.
 * A body is plain data, as in JSON. By default a request has the call's name as its {@code type},
 * with its {@code key} and its argument as {@code value}, and the answer has the result as {@code
 * value}.
 */
public interface Wire {

  /** The default form. */
  Wire PLAIN = new Wire() {};

  /** The request's {@code type}. An answer that is no error has this type followed by "_ok". */
  default String type(Invocation call) {
    return call.name();
  }

  /** The request's other fields, in a map that the caller may change. */
  default Map<String, @Nullable Object> request(Invocation call) {
    Map<String, @Nullable Object> body = new LinkedHashMap<>();
    String key = call.key();
    if (key != null) {
      // Maelstrom's keys are integers, and many nodes take nothing else.
      body.put("key", key.matches("0|[1-9]\\d{0,8}") ? Integer.valueOf(key) : key);
    }
    if (call.argument() != null) {
      body.put("value", PlainValues.plain(call.argument()));
    }
    return body;
  }

  /**
   * What an answer that is no error says of its call.
   *
   * @throws IllegalArgumentException if it is no answer to such a call. The user sees the message
   *     after the node's name, so it reads like "gave no id"
   */
  default Completion completion(Invocation call, Map<String, @Nullable Object> answer) {
    return Completion.ok(value(answer, "value"));
  }

  /**
   * What an error of this code says of the call, where that is more than the code's own meaning.
   */
  default Optional<Completion> error(Invocation call, long code) {
    return Optional.empty();
  }

  /** Whether the protocol has a message for this call. Clients make no other. */
  default boolean canSend(Invocation call) {
    return true;
  }

  /** Whether each node is sent Maelstrom's {@code topology} after {@code init}. */
  default boolean usesTopology() {
    return false;
  }

  /** Whether a node may lack this operation, and still be tested by the others. */
  default boolean isOptional(Invocation call) {
    return false;
  }

  /**
   * A field of a body. A 64-bit integer is a {@code Long}, though some libraries write 3 as 3.0.
   */
  static @Nullable Object value(Map<String, @Nullable Object> body, String field) {
    return whole(body.get(field));
  }

  /** A number as a {@code Long} if it is a 64-bit integer, and any other value as it is. */
  static @Nullable Object whole(@Nullable Object value) {
    try {
      return value instanceof Number ? new BigDecimal(value.toString()).longValueExact() : value;
    } catch (ArithmeticException e) {
      return value;
    }
  }

  /**
   * A field that must be a 64-bit integer.
   *
   * @throws IllegalArgumentException if it is not
   */
  static long integer(Map<String, @Nullable Object> body, String field) {
    if (value(body, field) instanceof Long whole) {
      return whole;
    }
    throw new IllegalArgumentException("gave no 64-bit integer as \"" + field + "\"");
  }
}
