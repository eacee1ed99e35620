package dev.beforehand.faults.exec;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beforehand.histories.util.TextFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One line of Maelstrom's protocol.
 *
 * @param src whom the receiver is to answer. A node that forwards a request leaves its client here
 */
record NodeMessage(String src, String dest, JsonNode body) {
  static final int QUOTED_CHARACTERS = 200;

  /** It keeps all the digits of a number, so that a body arrives as it was sent. */
  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /**
   * The message on a line.
   *
   * @throws BadOutputException if there is none
   */
  static NodeMessage parse(String line) {
    JsonNode json;
    try {
      json = JSON.readTree(line);
    } catch (IOException e) {
      boolean several =
          line.strip().startsWith("{") && line.indexOf("\"dest\"") < line.lastIndexOf("\"dest\"");
      throw new BadOutputException(
          (several
                  ? "printed several messages on one line (end each with a newline, and let threads print under a lock): "
                  : "printed a line that is not one JSON object (logs belong on standard error): ")
              + quote(line));
    }
    if (!json.path("src").isTextual()
        || !json.path("dest").isTextual()
        || !json.hasNonNull("body")) {
      throw new BadOutputException(
          "printed a line that is no message, which has the strings \"src\" and \"dest\" and a \"body\": "
              + quote(line));
    }
    return new NodeMessage(json.get("src").asText(), json.get("dest").asText(), json.get("body"));
  }

  /** A new body of this type. */
  static ObjectNode body(String type) {
    return JSON.createObjectNode().put("type", type);
  }

  static String quote(String line) {
    return TextFormat.clip(line.strip(), QUOTED_CHARACTERS);
  }

  String quote() {
    return quote(envelope().toString());
  }

  /** The body's type. Between nodes, a body need not have one. */
  String type() {
    return body.path("type").asText("message");
  }

  /** A field of the body, if it is a 64-bit integer. Some libraries write 3 as 3.0. */
  @Nullable Long integer(String field) {
    JsonNode value = body.path(field);
    return value.canConvertToLong() && value.canConvertToExactIntegral() ? value.longValue() : null;
  }

  /** The line to deliver. Maelstrom numbers its messages, and some libraries expect that. */
  String line(long id) {
    return envelope().put("id", id) + "\n";
  }

  private ObjectNode envelope() {
    return JSON.createObjectNode().put("src", src).put("dest", dest).set("body", body);
  }
}
