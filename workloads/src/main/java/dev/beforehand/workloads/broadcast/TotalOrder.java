package dev.beforehand.workloads.broadcast;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Finding;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.workloads.calls.RecordedCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultDirectedWeightedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DefaultWeightedEdge;

/**
 * The property {@code total-order}: one order of all messages agrees with every read, so the graph
 * of what was delivered before what has no cycle. Nor does a process change its order: of any two
 * of its reads, one begins with the other.
 */
final class TotalOrder extends DeliveryOrder {

  // The search for the shortest cycle visits about this many vertices, and then takes its best.
  private static final int SEARCH_BUDGET = 1_000_000;

  /** The place of a message in a read. */
  private record Place(int read, int index) {}

  /** A read has one message before another. */
  private record Hop(RecordedCall read, Object earlier, Object later) {}

  TotalOrder() {
    super("total-order", "All reads list the messages once each, and in one order");
  }

  @Override
  protected boolean matters(CallEvent event) {
    return event.isOk() && event.f().equals(Event.READ);
  }

  @Override
  Finding judgeOrder(List<RecordedCall> calls) {
    Map<String, RecordedCall> longest = new LinkedHashMap<>();
    for (RecordedCall read : calls) {
      if (read.isOkRead()) {
        RecordedCall earlier = longest.getOrDefault(read.process(), read);
        if (startsWith(read.elements(), earlier.elements())) {
          longest.put(read.process(), read);
        } else if (!startsWith(earlier.elements(), read.elements())) {
          return changedOrder(calls, earlier, read);
        }
      }
    }
    List<RecordedCall> reads = List.copyOf(longest.values());
    List<Hop> pair = disagreementWithLongest(reads);
    if (!pair.isEmpty()) {
      return cycle(calls, pair);
    }
    Graph<Object, DefaultEdge> before = new DefaultDirectedGraph<>(DefaultEdge.class);
    for (RecordedCall read : reads) {
      List<?> messages = read.elements();
      for (int i = 1; i < messages.size(); i++) {
        Graphs.addEdgeWithVertices(before, messages.get(i - 1), messages.get(i));
      }
    }
    for (Set<Object> component :
        new KosarajuStrongConnectivityInspector<>(before).stronglyConnectedSets()) {
      if (component.size() > 1) {
        return cycle(calls, shortestCycle(reads, component));
      }
    }
    return reads.stream().filter(read -> read.elements().size() > 1).count() > 1
        ? Finding.holds()
        : Finding.untested("no two processes read two messages each");
  }

  /**
   * A cycle of two hops, one of them in the longest read. Most violations have one, which spares
   * the search.
   */
  private static List<Hop> disagreementWithLongest(List<RecordedCall> reads) {
    if (reads.isEmpty()) {
      return List.of();
    }
    RecordedCall longest =
        Collections.max(reads, Comparator.comparingInt(read -> read.elements().size()));
    Map<Object, Integer> places = new HashMap<>();
    longest.elements().forEach(message -> places.put(message, places.size()));
    for (RecordedCall read : reads) {
      int last = -1;
      for (Object message : read.elements()) {
        int place = places.getOrDefault(message, last);
        if (place < last) {
          Object other = longest.elements().get(last);
          return List.of(new Hop(longest, message, other), new Hop(read, other, message));
        }
        last = place;
      }
    }
    return List.of();
  }

  private Finding changedOrder(List<RecordedCall> calls, RecordedCall earlier, RecordedCall later) {
    int place = Arrays.mismatch(earlier.elements().toArray(), later.elements().toArray());
    Object inserted = later.elements().get(place);
    return violated(
        "%s changed its order: it read %s in place %d, and later %s"
            .formatted(
                later.caller(),
                RecordedCall.show(earlier.elements().get(place)),
                place + 1,
                RecordedCall.show(inserted)),
        withBroadcast(calls, inserted, Stream.of(earlier, later)));
  }

  private Finding cycle(List<RecordedCall> calls, List<Hop> hops) {
    List<String> clauses =
        hops.stream()
            .map(
                hop ->
                    "%s delivered %s before %s"
                        .formatted(
                            hop.read.caller(),
                            RecordedCall.show(hop.earlier),
                            RecordedCall.show(hop.later)))
            .toList();
    return violated(
        TextFormat.clip(String.join(", and ", clauses), 600),
        withBroadcast(calls, hops.get(0).earlier, hops.stream().map(Hop::read)));
  }

  /**
   * The cycle of the fewest hops among messages that all lie on cycles with each other. A hop may
   * pass over any part of a read, so only stepping into a read has a cost.
   */
  private static List<Hop> shortestCycle(List<RecordedCall> reads, Set<Object> component) {
    Graph<Object, DefaultWeightedEdge> graph =
        new DefaultDirectedWeightedGraph<>(DefaultWeightedEdge.class);
    Set<Object> starts = new LinkedHashSet<>();
    for (int read = 0; read < reads.size(); read++) {
      List<?> messages = reads.get(read).elements().stream().filter(component::contains).toList();
      starts.addAll(messages);
      for (int index = 1; index < messages.size(); index++) {
        Place place = new Place(read, index);
        Graphs.addEdgeWithVertices(graph, messages.get(index - 1), place, 1);
        Graphs.addEdgeWithVertices(graph, new Place(read, index - 1), place, 0);
        Graphs.addEdgeWithVertices(graph, place, messages.get(index), 0);
      }
    }
    List<Hop> best = List.of();
    long visited = 0;
    for (Object start : starts) {
      List<Hop> hops = shortestCycleThrough(graph, start, reads);
      best = best.isEmpty() || hops.size() < best.size() ? hops : best;
      visited += graph.vertexSet().size();
      if (best.size() == 2 || visited > SEARCH_BUDGET) {
        break;
      }
    }
    return best;
  }

  private static List<Hop> shortestCycleThrough(
      Graph<Object, DefaultWeightedEdge> graph, Object start, List<RecordedCall> reads) {
    var paths = new DijkstraShortestPath<>(graph).getPaths(start);
    Object last =
        Collections.min(
            Graphs.predecessorListOf(graph, start), Comparator.comparingDouble(paths::getWeight));
    List<Object> path = new ArrayList<>(paths.getPath(last).getVertexList());
    path.add(start);
    List<Hop> hops = new ArrayList<>();
    Object earlier = start;
    for (int i = 1; i < path.size(); i++) {
      if (!(path.get(i) instanceof Place)) {
        hops.add(new Hop(reads.get(((Place) path.get(i - 1)).read), earlier, path.get(i)));
        earlier = path.get(i);
      }
    }
    return hops;
  }
}
