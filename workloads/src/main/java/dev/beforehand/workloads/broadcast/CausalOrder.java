package dev.beforehand.workloads.broadcast;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Finding;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.GraphPath;
import org.jgrapht.Graphs;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.EdgeReversedGraph;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code causal-order}: a read lists each message after all that happened before it.
 * One message happened before another if the client that broadcast the second had by then broadcast
 * the first or read it, or by a chain of such steps.
 */
final class CausalOrder extends DeliveryOrder {

  CausalOrder() {
    super(
        "causal-order",
        "Each read lists a message once, and after all that its sender had broadcast or read");
  }

  @Override
  protected boolean matters(CallEvent event) {
    return event.f().equals(Broadcasts.BROADCAST) || event.isOk();
  }

  @Override
  Finding judgeOrder(List<RecordedCall> calls) {
    HappenedBefore order = new HappenedBefore(calls);
    Map<String, Reader> readers = new HashMap<>();
    boolean tested = false;
    for (RecordedCall read : calls) {
      if (!read.isOkRead()) {
        continue;
      }
      List<?> messages = read.elements();
      Reader reader = readers.get(read.process());
      if (reader == null || !startsWith(messages, reader.checked)) {
        reader = new Reader();
        readers.put(read.process(), reader);
      }
      for (Object message : messages.subList(reader.checked.size(), messages.size())) {
        Integer broadcast = order.broadcasts.get(message);
        if (broadcast != null) {
          Integer missing = order.missingCause(broadcast, reader.reached);
          if (missing != null) {
            return violation(read, order.chain(missing, broadcast));
          }
          reader.reached.add(broadcast);
          tested |= order.graph.inDegreeOf(broadcast) > 0;
        }
      }
      reader.checked = messages;
    }
    return tested
        ? Finding.holds()
        : Finding.untested("no read has a message that another happened before");
  }

  /** The witness is the chain's broadcasts, and each read that takes one to another client. */
  private Finding violation(RecordedCall read, List<RecordedCall> chain) {
    RecordedCall cause = chain.get(0);
    RecordedCall effect = chain.get(chain.size() - 1);
    List<Integer> events = new ArrayList<>(List.of(cause.invoke()));
    for (int i = 1; i < chain.size(); i++) {
      RecordedCall call = chain.get(i);
      if (!call.isRead() || !chain.get(i - 1).isRead()) {
        events.add(call.isRead() ? call.end() : call.invoke());
      }
    }
    events.add(read.end());
    boolean isOwn =
        cause.isOk() && cause.process().equals(effect.process()) && cause.precedes(effect);
    return violated(
        "%1$s delivered %2$s %3$s %4$s, though %5$s had %6$s %4$s before it broadcast %2$s"
            .formatted(
                read.caller(),
                RecordedCall.show(effect.argument()),
                read.elements().contains(cause.argument()) ? "before" : "without",
                RecordedCall.show(cause.argument()),
                effect.caller(),
                isOwn ? "broadcast" : "read"),
        events);
  }

  /** How far one process's reads have been checked, so that a longer one costs only what is new. */
  private static final class Reader {
    // The broadcasts that it has delivered, and the reads whose causes it has all delivered.
    final Set<Integer> reached = new HashSet<>();
    List<?> checked = List.of();
  }

  /**
   * The graph of calls, by their places in the list. An edge leads from a broadcast to the read
   * that first showed it to a client, and from each such read or acknowledged broadcast to the
   * client's next. A broadcast that was not acknowledged may take effect at any time, so it
   * precedes only reads.
   */
  private static final class HappenedBefore {
    final Graph<Integer, DefaultEdge> graph = new DefaultDirectedGraph<>(DefaultEdge.class);
    final Map<@Nullable Object, Integer> broadcasts = new HashMap<>();
    final List<RecordedCall> calls;

    HappenedBefore(List<RecordedCall> calls) {
      this.calls = calls;
      Map<String, List<Integer>> byClient = new LinkedHashMap<>();
      Set<@Nullable Object> repeated = new HashSet<>();
      for (int place = 0; place < calls.size(); place++) {
        RecordedCall call = calls.get(place);
        byClient.computeIfAbsent(call.process(), any -> new ArrayList<>()).add(place);
        if (!call.isRead() && call.isPossible() && broadcasts.put(call.argument(), place) != null) {
          repeated.add(call.argument());
        }
      }
      // Nothing tells which of two broadcasts of one message a read shows.
      repeated.forEach(broadcasts::remove);
      broadcasts.values().forEach(graph::addVertex);
      byClient.values().forEach(this::addClient);
    }

    private void addClient(List<Integer> own) {
      int end = own.size();
      while (end > 0 && !graph.containsVertex(own.get(end - 1))) {
        end--;
      }
      Set<Integer> known = new HashSet<>();
      Integer previous = null;
      for (Integer place : own.subList(0, end)) {
        RecordedCall call = calls.get(place);
        for (Object message : call.isRead() ? call.elements() : List.of()) {
          Integer broadcast = broadcasts.get(message);
          if (broadcast != null && known.add(broadcast)) {
            Graphs.addEdgeWithVertices(graph, broadcast, place);
          }
        }
        if (graph.containsVertex(place)) {
          if (previous != null) {
            graph.addEdge(previous, place);
          }
          if (call.isOk()) {
            previous = place;
            known.add(place);
          }
        }
      }
    }

    /**
     * A broadcast that happened before this one and is not among those reached, if there is one.
     * The causes of one that is among them were checked when it was.
     */
    @Nullable Integer missingCause(Integer broadcast, Set<Integer> reached) {
      Deque<Integer> pending = new ArrayDeque<>(List.of(broadcast));
      while (!pending.isEmpty()) {
        for (Integer cause : Graphs.predecessorListOf(graph, pending.remove())) {
          if (reached.add(cause)) {
            if (!calls.get(cause).isRead()) {
              return cause;
            }
            pending.add(cause);
          }
        }
      }
      return null;
    }

    /** The shortest chain of at least one step from one broadcast to another, or to itself. */
    List<RecordedCall> chain(Integer from, Integer to) {
      var paths = new BFSShortestPath<>(new EdgeReversedGraph<>(graph)).getPaths(to);
      List<Integer> backwards =
          Graphs.successorListOf(graph, from).stream()
              .map(paths::getPath)
              .filter(Objects::nonNull)
              .min(Comparator.comparingInt(GraphPath::getLength))
              .orElseThrow()
              .getVertexList();
      List<RecordedCall> chain = new ArrayList<>(backwards.stream().map(calls::get).toList());
      chain.add(calls.get(from));
      Collections.reverse(chain);
      return chain;
    }
  }
}
