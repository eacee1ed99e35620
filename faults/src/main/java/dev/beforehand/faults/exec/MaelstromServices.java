package dev.beforehand.faults.exec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The services that nodes may build on. The weak stores really are weak, so that a node which
 * relies on more than they promise is found out.
 */
final class MaelstromServices {
  static final List<String> NAMES = List.of("lin-kv", "seq-kv", "lww-kv", "lin-tso");

  private static final int MAX_STALE_WRITES = 32;
  private static final int REPLICAS = 5;

  private final SplittableRandom random;
  private final Store linearizable = new Store();
  private final Store sequential = new Store();
  // The version of seq-kv that each caller has seen.
  private final Map<String, Long> seenVersions = new HashMap<>();
  private final List<Store> replicas = new ArrayList<>();
  private long version;
  private long timestamp;

  /** What a request does to a key that has a given value. */
  private record Effect(ObjectNode answer, @Nullable JsonNode written) {}

  /** The last few values of each key, by the version that wrote them. */
  private static final class Store {
    final Map<JsonNode, NavigableMap<Long, JsonNode>> keys = new HashMap<>();

    @Nullable JsonNode get(JsonNode key, long version) {
      Map.Entry<Long, JsonNode> entry = versionsOf(key).floorEntry(version);
      return entry == null ? null : entry.getValue();
    }

    void put(JsonNode key, long version, JsonNode value) {
      NavigableMap<Long, JsonNode> versions = versionsOf(key);
      versions.put(version, value);
      if (versions.size() > MAX_STALE_WRITES + 1) {
        versions.pollFirstEntry();
      }
    }

    NavigableMap<Long, JsonNode> versionsOf(JsonNode key) {
      return keys.computeIfAbsent(key, any -> new TreeMap<>());
    }
  }

  MaelstromServices(SplittableRandom random) {
    this.random = random;
    while (replicas.size() < REPLICAS) {
      replicas.add(new Store());
    }
  }

  /** The answer to a request whose {@code dest} is one of {@link #NAMES}. */
  NodeMessage answer(NodeMessage request) {
    ObjectNode body =
        switch (request.dest()) {
          case "lin-kv" -> apply(request, linearizable);
          case "seq-kv" -> applySequentially(request);
          case "lww-kv" -> applyToAReplica(request);
          default ->
              request.type().equals("ts")
                  ? NodeMessage.body("ts_ok").put("ts", timestamp++)
                  : unsupported(request);
        };
    if (request.body().has("msg_id")) {
      body.set("in_reply_to", request.body().get("msg_id"));
    }
    return new NodeMessage(/* src= */ request.dest(), /* dest= */ request.src(), body);
  }

  /**
   * A request that changes nothing, such as a read or a cas that fails, may see any version since
   * the one that its caller saw last. Any other is applied to the latest.
   */
  private ObjectNode applySequentially(NodeMessage request) {
    long oldest =
        Math.max(seenVersions.getOrDefault(request.src(), 0L), version - MAX_STALE_WRITES);
    long chosen = random.nextLong(oldest, version + 1);
    JsonNode before = sequential.get(request.body().path("key"), chosen);
    Effect stale = effect(request, before);
    if (stale.written == null || stale.written.equals(before)) {
      seenVersions.put(request.src(), chosen);
      return stale.answer;
    }
    ObjectNode answer = apply(request, sequential);
    seenVersions.put(request.src(), version);
    return answer;
  }

  /** Any replica answers, after one has told another of its latest write of the key. */
  private ObjectNode applyToAReplica(NodeMessage request) {
    JsonNode key = request.body().path("key");
    Map.Entry<Long, JsonNode> gossip = anyReplica().versionsOf(key).lastEntry();
    if (gossip != null) {
      anyReplica().put(key, gossip.getKey(), gossip.getValue());
    }
    return apply(request, anyReplica());
  }

  private Store anyReplica() {
    return replicas.get(random.nextInt(REPLICAS));
  }

  private ObjectNode apply(NodeMessage request, Store store) {
    JsonNode key = request.body().path("key");
    Effect effect = effect(request, store.get(key, version));
    if (effect.written != null) {
      store.put(key, ++version, effect.written);
    }
    return effect.answer;
  }

  private static Effect effect(NodeMessage request, @Nullable JsonNode current) {
    JsonNode body = request.body();
    switch (request.type()) {
      case "read" -> {
        return new Effect(
            current == null ? missing() : NodeMessage.body("read_ok").set("value", current), null);
      }
      case "write" -> {
        return new Effect(NodeMessage.body("write_ok"), field(body, "value"));
      }
      case "cas" -> {
        if (current == null && !body.path("create_if_not_exists").asBoolean()) {
          return new Effect(missing(), null);
        }
        if (current != null && !current.equals(field(body, "from"))) {
          return new Effect(
              error(MaelstromCalls.PRECONDITION_FAILED, "the value is " + current), null);
        }
        return new Effect(NodeMessage.body("cas_ok"), field(body, "to"));
      }
      default -> {
        return new Effect(unsupported(request), null);
      }
    }
  }

  /** Go's library leaves out a field that is nil. */
  private static JsonNode field(JsonNode body, String name) {
    return body.has(name) ? body.get(name) : NodeMessage.JSON.nullNode();
  }

  private static ObjectNode missing() {
    return error(MaelstromCalls.KEY_DOES_NOT_EXIST, "key does not exist");
  }

  private static ObjectNode unsupported(NodeMessage request) {
    return error(MaelstromCalls.NOT_SUPPORTED, request.dest() + " has no " + request.type());
  }

  private static ObjectNode error(int code, String text) {
    return NodeMessage.body("error").put("code", code).put("text", text);
  }
}
