package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.Collection;
import java.util.Optional;
import org.jgrapht.Graphs;
import org.jgrapht.alg.TransitiveReduction;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.graph.DirectedAcyclicGraph;

/** Which of a few operations returned before which others were called. */
final class RealTimeOrderGraph {
  private final DirectedAcyclicGraph<Operation, DefaultEdge> graph =
      new DirectedAcyclicGraph<>(null, DefaultEdge::new, false);

  RealTimeOrderGraph(Collection<Operation> operations, History history, RealTimeOrder time) {
    operations.forEach(graph::addVertex);
    for (Operation a : operations) {
      for (Operation b : operations) {
        boolean sameProcess = history.process(a.invoke()) == history.process(b.invoke());
        if (a.isOk()
            && (sameProcess ? a.end() < b.invoke() : time.at(a.end()) < time.at(b.invoke()))) {
          graph.addEdge(a, b);
        }
      }
    }
    TransitiveReduction.INSTANCE.reduce(graph);
  }

  boolean precedes(Operation a, Operation b) {
    return graph.getDescendants(a).contains(b);
  }

  /** The first operation that must come after {@code a} and before {@code b}. */
  Optional<Operation> between(Operation a, Operation b) {
    return Graphs.successorListOf(graph, a).stream().filter(next -> precedes(next, b)).findFirst();
  }
}
