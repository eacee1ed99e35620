package dev.beforehand.checker;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.graph.EdgeReversedGraph;
import org.jgrapht.graph.MaskSubgraph;
import org.jgrapht.traverse.BreadthFirstIterator;
import org.jspecify.annotations.Nullable;

/**
 * Lamport's happened-before relation over a history's events. It comes from program order and
 * message ids alone, never from the stamps under test. Not thread-safe.
 */
public final class CausalGraph {
  /** An edge from an event to the next one of its process, or to a receipt of its message. */
  public record Edge(int from, int to) {}

  final History history;
  // The events of each process, in order.
  final AdjacencyLists timelines;
  // For each event, the events that it learns of directly by a message.
  final AdjacencyLists causes;
  private final int[] positions;
  private final int[] order;
  private final int[] ranks;
  private @Nullable JGraphTView view;
  private @Nullable VectorClockIndex vectorClocks;

  /**
   * Builds the graph in linear time.
   *
   * @throws InputException if the history has a causal cycle
   */
  public CausalGraph(History history) {
    this.history = history;
    int size = history.size();
    timelines =
        new AdjacencyLists(
            history.processes().size(),
            sink -> {
              for (int event = 0; event < size; event++) {
                sink.add(history.process(event), event);
              }
            });
    causes = new AdjacencyLists(size, sink -> eachMessage((from, to) -> sink.add(to, from)));
    positions = new int[size];
    int[] counts = new int[history.processes().size()];
    for (int event = 0; event < size; event++) {
      positions[event] = counts[history.process(event)]++;
    }
    order = TopologicalSort.sort(this);
    ranks = new int[size];
    for (int rank = 0; rank < size; rank++) {
      ranks[order[rank]] = rank;
    }
  }

  void eachMessage(AdjacencyLists.PairSink sink) {
    for (int event = 0; event < history.size(); event++) {
      int send = history.sendOf(event);
      if (send != History.NONE) {
        sink.add(send, event);
      }
    }
    history.links().forEach(link -> sink.add(link.from(), link.to()));
  }

  /**
   * Whether a → b. The first call builds an index, in time proportional to messages × processes;
   * after that a call takes constant time.
   */
  public boolean happenedBefore(int a, int b) {
    if (history.process(a) == history.process(b) || ranks[a] > ranks[b]) {
      return ranks[a] < ranks[b];
    }
    return known(b, history.process(a)) > positions[a];
  }

  /** Whether the two events differ and neither happened before the other. */
  public boolean concurrent(int a, int b) {
    return a != b && !happenedBefore(a, b) && !happenedBefore(b, a);
  }

  /** The events that happened before this one, in file order. */
  public List<Integer> causalPast(int event) {
    List<Integer> past = new ArrayList<>();
    new BreadthFirstIterator<>(new EdgeReversedGraph<>(asGraph()), event)
        .forEachRemaining(past::add);
    return past.stream().skip(1).sorted().toList();
  }

  /** A shortest chain of events from a to b, with both ends, or an empty list unless a → b. */
  public List<Integer> path(int a, int b) {
    Graph<Integer, Edge> between =
        new MaskSubgraph<>(asGraph(), e -> e != b && ranks[e] < ranks[a], edge -> false);
    BreadthFirstIterator<Integer, Edge> search =
        new BreadthFirstIterator<>(new EdgeReversedGraph<>(between), b);
    while (a != b && search.hasNext()) {
      if (search.next() == a) {
        return Stream.iterate(a, Objects::nonNull, search::getParent).toList();
      }
    }
    return List.of();
  }

  /**
   * Lamport's total order: the stamped events by stamp, with ties broken by process. It extends
   * happened-before wherever the clock condition holds.
   */
  public List<Integer> totalOrder() {
    // Length first, so that P2 comes before P10.
    Comparator<String> byName =
        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());
    return IntStream.range(0, history.size())
        .filter(history::isStamped)
        .boxed()
        .sorted(
            Comparator.<Integer, Stamp>comparing(event -> requireNonNull(history.stamp(event)))
                .thenComparing(history::processName, byName))
        .toList();
  }

  /** How many pairs of events are ordered by happened-before. */
  public long orderedPairs() {
    return vectorClocks().orderedPairs();
  }

  /** How many pairs of events are concurrent. */
  public long concurrentPairs() {
    return (long) history.size() * (history.size() - 1) / 2 - orderedPairs();
  }

  /** The graph for JGraphT's algorithms: a read-only view whose vertices are event numbers. */
  public Graph<Integer, Edge> asGraph() {
    if (view == null) {
      view = new JGraphTView(this);
    }
    return view;
  }

  /** The event's place in one fixed order of all events in which causes come first. */
  public int rank(int event) {
    return ranks[event];
  }

  /** The event with this {@link #rank}. */
  public int atRank(int rank) {
    return order[rank];
  }

  /** How many events of its own process come before this one. */
  public int position(int event) {
    return positions[event];
  }

  /** The event before this one in its process, or {@link History#NONE}. */
  public int previous(int event) {
    int position = positions[event];
    return position == 0 ? History.NONE : timelines.get(history.process(event), position - 1);
  }

  /** The event after this one in its process, or {@link History#NONE}. */
  public int next(int event) {
    int process = history.process(event);
    int position = positions[event] + 1;
    return position == timelines.count(process) ? History.NONE : timelines.get(process, position);
  }

  /** How many events this one learns of directly, by a message or a link. */
  public int causeCount(int event) {
    return causes.count(event);
  }

  /** One of those events, for an index below {@link #causeCount}. */
  public int cause(int event, int index) {
    return causes.get(event, index);
  }

  /** The last event of a process. */
  public int last(int process) {
    return timelines.get(process, timelines.count(process) - 1);
  }

  /** How many events of the process happened before the event. */
  public int known(int event, int process) {
    if (process == history.process(event)) {
      return positions[event];
    }
    if (!vectorClocks().covers(event)) {
      vectorClocks = new VectorClockIndex(this, any -> true);
    }
    return vectorClocks().known(event, process);
  }

  private VectorClockIndex vectorClocks() {
    if (vectorClocks == null) {
      // The built-in properties ask only about these, which are a small part of most histories.
      vectorClocks =
          new VectorClockIndex(
              this,
              event ->
                  history.type(event).isOperation()
                      || history.type(event).isCrashOrRestart()
                      || event == last(history.process(event)));
    }
    return vectorClocks;
  }
}
