package dev.beforehand.faults.exec;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a workload's calls into Maelstrom's requests, and reads what the answers mean. */
final class MaelstromCalls {
  static final int NOT_SUPPORTED = 10;
  static final int TEMPORARILY_UNAVAILABLE = 11;
  static final int KEY_DOES_NOT_EXIST = 20;
  static final int PRECONDITION_FAILED = 22;

  // The errors after which an operation did not happen and never will.
  private static final Set<Long> DEFINITE = Set.of(1L, 10L, 11L, 12L, 14L, 20L, 21L, 22L, 30L);
  private static final TypeReference<Map<String, @Nullable Object>> BODY = new TypeReference<>() {};

  private MaelstromCalls() {}

  static ObjectNode request(Wire wire, Invocation call) {
    ObjectNode fields = NodeMessage.JSON.valueToTree(wire.request(call));
    return NodeMessage.body(wire.type(call)).setAll(fields);
  }

  /**
   * What an answer says of its call.
   *
   * @throws BadOutputException if it is no answer to such a call
   */
  static Completion completion(Wire wire, Invocation call, NodeMessage answer) {
    if (answer.type().equals("error")) {
      long code = errorCode(answer);
      String text =
          TextFormat.clip(answer.body().path("text").asText(""), NodeMessage.QUOTED_CHARACTERS);
      String why = "error " + code + (text.isEmpty() ? "" : " (" + text + ")");
      return wire.error(call, code)
          .orElse(DEFINITE.contains(code) ? Completion.fail(why) : Completion.info(why));
    }
    if (!answer.type().equals(wire.type(call) + "_ok")) {
      throw new BadOutputException(
          "answered %1$s with neither %1$s_ok nor error".formatted(wire.type(call)), answer);
    }
    try {
      return wire.completion(call, NodeMessage.JSON.convertValue(answer.body(), BODY));
    } catch (IllegalArgumentException e) {
      throw new BadOutputException(String.valueOf(e.getMessage()), answer);
    }
  }

  /** The code of an error, or -1 for another answer. Go's library leaves out a code of 0. */
  static long errorCode(NodeMessage answer) {
    return answer.type().equals("error")
        ? Objects.requireNonNullElse(answer.integer("code"), 0L)
        : -1;
  }
}
