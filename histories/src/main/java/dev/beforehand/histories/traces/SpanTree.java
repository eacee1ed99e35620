package dev.beforehand.histories.traces;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.InputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds each span's parents, and makes a history in which each service is a process, each span's
 * start is a local event, and a link leads to it from its parent's.
 *
 * <p>In Zipkin's model a client and its server may share one id. The server's half is then a child
 * of the client's, and the parent of that service's spans which name the id. Where a service is not
 * named, either half may be the parent: the link then leads from the first, and the event has the
 * start of the last.
 */
final class SpanTree {
  private record SpanId(String trace, String id) {}

  /** What tells the records of one id apart. Exporters that try again write a record twice. */
  private record SpanRecord(SpanId id, String service, String kind, @Nullable Long start) {}

  /** The records of one id, of which the earliest of each kind stands for the others. */
  private static final class Halves {
    @Nullable Node client;
    @Nullable Node anyServer;
    final Map<String, Node> servers = new HashMap<>(2);
    boolean hasClientKind;
    List<String> parents = List.of();
  }

  private static final class Node {
    final Span span;
    // The nearest ancestors that have a start, once the node is placed.
    List<Node> parents = List.of();
    // The last start of a span that may be its parent.
    long doubtfulUntil = Long.MIN_VALUE;
    int parentsVisited;
    boolean onPath;
    boolean placed;
    int depth;
    // The latest start among the span and its ancestors, by which parents stand before children.
    long notBefore;
    int event;

    Node(Span span) {
      this.span = span;
    }

    long start() {
      return Objects.requireNonNullElse(span.start(), Long.MAX_VALUE);
    }
  }

  private final List<Node> nodes;
  private final Map<SpanId, Halves> byId = new HashMap<>();
  private final int records;

  SpanTree(List<Span> spans) {
    records = spans.size();
    Map<SpanRecord, Node> distinct = new LinkedHashMap<>();
    for (Span span : spans) {
      SpanId id = new SpanId(span.trace(), span.id());
      distinct.putIfAbsent(
          new SpanRecord(id, span.service(), span.kind(), span.start()), new Node(span));
      Halves halves = byId.computeIfAbsent(id, any -> new Halves());
      halves.hasClientKind |= span.kind().equals("client");
      if (halves.parents.isEmpty()) {
        halves.parents = span.parents().stream().filter(other -> !other.equals(span.id())).toList();
      }
    }
    nodes = List.copyOf(distinct.values());
    for (Node node : nodes) {
      Halves halves = halvesOf(node.span);
      if (isServerHalf(node.span, halves)) {
        halves.servers.merge(node.span.service(), node, SpanTree::earlier);
        halves.anyServer = earlier(halves.anyServer, node);
      } else {
        halves.client = earlier(halves.client, node);
      }
    }
    nodes.forEach(node -> node.parents = parentsOf(node));
  }

  private Halves halvesOf(Span span) {
    return requireNonNull(byId.get(new SpanId(span.trace(), span.id())));
  }

  private static boolean isServerHalf(Span span, Halves halves) {
    return span.shared() || (halves.hasClientKind && span.kind().equals("server"));
  }

  private static Node earlier(@Nullable Node one, Node other) {
    return one != null && one.start() <= other.start() ? one : other;
  }

  private List<Node> parentsOf(Node node) {
    Halves own = halvesOf(node.span);
    if (own.client != null && isServerHalf(node.span, own)) {
      return List.of(own.client);
    }
    return own.parents.stream()
        .map(id -> byId.get(new SpanId(node.span.trace(), id)))
        .filter(Objects::nonNull)
        .map(halves -> parentAmong(halves, node))
        .toList();
  }

  private static Node parentAmong(Halves halves, Node child) {
    String service = child.span.service();
    Node server = service.isEmpty() ? null : halves.servers.get(service);
    if (server != null) {
      return server;
    }
    boolean ofClient = halves.client != null && halves.client.span.service().equals(service);
    for (Node other : halves.servers.values()) {
      if (other.span.start() != null
          && (service.isEmpty() || (other.span.service().isEmpty() && !ofClient))) {
        child.doubtfulUntil = Math.max(child.doubtfulUntil, other.start());
      }
    }
    return requireNonNull(halves.client != null ? halves.client : halves.anyServer);
  }

  History history() {
    nodes.forEach(SpanTree::place);
    Map<String, Long> beginnings = new HashMap<>();
    List<Node> timed = new ArrayList<>(nodes.stream().filter(n -> n.span.start() != null).toList());
    timed.forEach(node -> beginnings.merge(node.span.trace(), node.notBefore, Math::min));
    // One trace after another, so that a report can show one by itself.
    timed.sort(
        Comparator.<Node>comparingLong(node -> requireNonNull(beginnings.get(node.span.trace())))
            .thenComparing(node -> node.span.trace())
            .thenComparingLong(node -> node.notBefore)
            .thenComparingInt(node -> node.depth));
    HistoryBuilder history = History.builder().passOver(records - timed.size());
    HistoryOrigin.noteTrace(history);
    for (Node node : timed) {
      node.event = history.add(start(node), node.span.file(), node.span.line());
      node.parents.forEach(parent -> history.link(parent.event, node.event));
    }
    return history.build();
  }

  /** Places the node and its ancestors from the top down. A chain may be too long for recursion. */
  private static void place(Node last) {
    Deque<Node> path = new ArrayDeque<>(last.placed ? List.of() : List.of(last));
    while (!path.isEmpty()) {
      Node node = path.element();
      node.onPath = true;
      if (node.parentsVisited == node.parents.size()) {
        placeUnderParents(path.pop());
        continue;
      }
      Node parent = node.parents.get(node.parentsVisited++);
      if (!parent.placed) {
        if (parent.onPath) {
          Span span = parent.span;
          throw new InputException(
              span.file(), span.line(), "span " + span.id() + " is its own ancestor");
        }
        path.push(parent);
      }
    }
  }

  private static void placeUnderParents(Node node) {
    Set<Node> timed = new LinkedHashSet<>();
    node.notBefore = node.start();
    for (Node parent : node.parents) {
      if (parent.span.start() == null) {
        timed.addAll(parent.parents);
        node.doubtfulUntil = Math.max(node.doubtfulUntil, parent.doubtfulUntil);
      } else {
        timed.add(parent);
      }
    }
    node.parents = List.copyOf(timed);
    for (Node parent : timed) {
      node.depth = Math.max(node.depth, parent.depth + 1);
      node.notBefore = Math.max(node.notBefore, parent.notBefore);
    }
    node.placed = true;
  }

  /** An id as tracing tools show it, with the zeros that fill it up to 16 or 32 digits. */
  private static String padded(String id) {
    return id.matches("\\p{XDigit}+") ? "0".repeat(Math.floorMod(-id.length(), 16)) + id : id;
  }

  private static Event start(Node node) {
    Span span = node.span;
    Event.Builder event =
        Event.of(span.service().isEmpty() ? "unknown service" : span.service(), EventType.LOCAL)
            .f(span.name().isEmpty() ? span.id() : span.name())
            .time(span.start())
            .extra(Event.TRACE, padded(span.trace()))
            .extra("span", padded(span.id()));
    if (node.start() < node.doubtfulUntil) {
      event.extra(TraceReader.LATER_PARENT, node.doubtfulUntil);
    }
    return (span.duration() == null ? event : event.extra(Event.DURATION, span.duration())).build();
  }
}
