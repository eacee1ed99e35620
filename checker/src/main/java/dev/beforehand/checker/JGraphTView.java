package dev.beforehand.checker;

import dev.beforehand.checker.CausalGraph.Edge;
import dev.beforehand.histories.History;
import it.unimi.dsi.fastutil.ints.IntSets;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jgrapht.graph.AsUnmodifiableGraph;
import org.jgrapht.graph.SimpleDirectedGraph;
import org.jspecify.annotations.Nullable;

/**
 * A read-only JGraphT graph over a {@link CausalGraph}. Edges are made on demand, so nothing is
 * copied.
 */
final class JGraphTView extends AsUnmodifiableGraph<Integer, Edge> {
  private final CausalGraph graph;
  private @Nullable AdjacencyLists receipts;

  JGraphTView(CausalGraph graph) {
    // The empty graph gives the type, the weights and the refusal of changes. Queries are below.
    super(new SimpleDirectedGraph<>(null, null, false));
    this.graph = graph;
  }

  @Override
  public Set<Integer> vertexSet() {
    return IntSets.fromTo(0, graph.history.size());
  }

  @Override
  public boolean containsVertex(Integer event) {
    return event >= 0 && event < graph.history.size();
  }

  @Override
  public Set<Edge> incomingEdgesOf(Integer event) {
    return edges(graph.previous(event), graph.causes, event, from -> new Edge(from, event));
  }

  @Override
  public Set<Edge> outgoingEdgesOf(Integer event) {
    if (receipts == null) {
      receipts = new AdjacencyLists(graph.history.size(), graph::eachMessage);
    }
    return edges(graph.next(event), receipts, event, to -> new Edge(event, to));
  }

  private static Set<Edge> edges(
      int neighbour, AdjacencyLists others, int event, IntFunction<Edge> edge) {
    Set<Edge> edges = new LinkedHashSet<>(4);
    if (neighbour != History.NONE) {
      edges.add(edge.apply(neighbour));
    }
    for (int i = 0; i < others.count(event); i++) {
      edges.add(edge.apply(others.get(event, i)));
    }
    return edges;
  }

  @Override
  public Set<Edge> edgesOf(Integer event) {
    Set<Edge> edges = incomingEdgesOf(event);
    edges.addAll(outgoingEdgesOf(event));
    return edges;
  }

  @Override
  public Set<Edge> edgeSet() {
    return vertexSet().stream()
        .flatMap(event -> incomingEdgesOf(event).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  @Override
  public boolean containsEdge(Edge edge) {
    return containsVertex(edge.to()) && incomingEdgesOf(edge.to()).contains(edge);
  }

  @Override
  public @Nullable Edge getEdge(Integer from, Integer to) {
    Edge edge = new Edge(from, to);
    return containsEdge(edge) ? edge : null;
  }

  @Override
  public Set<Edge> getAllEdges(Integer from, Integer to) {
    Edge edge = getEdge(from, to);
    return edge == null ? Set.of() : Set.of(edge);
  }

  @Override
  public int inDegreeOf(Integer event) {
    return incomingEdgesOf(event).size();
  }

  @Override
  public int outDegreeOf(Integer event) {
    return outgoingEdgesOf(event).size();
  }

  @Override
  public int degreeOf(Integer event) {
    return inDegreeOf(event) + outDegreeOf(event);
  }

  @Override
  public Integer getEdgeSource(Edge edge) {
    return edge.from();
  }

  @Override
  public Integer getEdgeTarget(Edge edge) {
    return edge.to();
  }

  @Override
  public String toString() {
    return toStringFromSets(vertexSet(), edgeSet(), true);
  }
}
