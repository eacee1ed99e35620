package dev.beforehand.checker.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.LockLog;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Witness.Wait;
import dev.beforehand.checker.Witness.WaitKind;
import dev.beforehand.checker.locks.RequestMessages.Exchange;
import dev.beforehand.checker.locks.RequestMessages.Vote;
import dev.beforehand.histories.History;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jgrapht.Graph;
import org.jgrapht.alg.cycle.CycleDetector;
import org.jgrapht.alg.interfaces.ShortestPathAlgorithm.SingleSourcePaths;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DirectedMultigraph;
import org.jspecify.annotations.Nullable;

/**
 * Which of the calls that are never answered wait for which. A call waits only for a process that
 * it asked: for one that never answered, or one whose vote is with another call. Where the history
 * suggests that any of several answers would do, as with a token, there is no edge.
 */
final class WaitForGraph {
  /**
   * A call lacks the answer of a process.
   *
   * @param vote that process's last vote, if it is with another waiting call
   */
  private record Dependency(Operation call, String process, int question, @Nullable Vote vote) {}

  private final History history;
  private final RequestMessages messages;
  private final boolean someAnswersSuffice;
  // With names, modes or permits, a vote for one call need not keep it from another.
  private final boolean hasOneVote;
  private final Map<String, Operation> waiters = new HashMap<>();
  private final Map<Operation, Dependency> firstDependencies = new HashMap<>();
  private final Graph<Operation, Dependency> graph = new DirectedMultigraph<>(null, null, false);

  /**
   * The graph of these calls.
   *
   * @param isOld whether a send lies so far back that what follows from it has happened
   */
  WaitForGraph(Analysis analysis, List<Operation> waiting, IntPredicate isOld) {
    this.history = analysis.history();
    this.messages = new RequestMessages(analysis);
    this.someAnswersSuffice = messages.someAnswersSuffice();
    this.hasOneVote =
        analysis.locks().size() <= 1 && analysis.locks().stream().allMatch(LockLog::isMutex);
    for (Operation call : waiting) {
      graph.addVertex(call);
      waiters.put(history.processName(call.invoke()), call);
    }
    waiting.forEach(call -> addEdges(messages.of(call), isOld));
  }

  private void addEdges(Exchange exchange, IntPredicate isOld) {
    Operation call = exchange.call;
    String caller = history.processName(call.invoke());
    boolean needsEach =
        exchange.asked.size() == 1 || (!exchange.answered.isEmpty() && !someAnswersSuffice);
    for (Map.Entry<String, Integer> asked : exchange.asked.entrySet()) {
      String process = asked.getKey();
      if (!exchange.reached.contains(process)) {
        continue;
      }
      // A process that is asked even by its own client answers in a role apart from that client.
      boolean arbiter = exchange.asked.containsKey(caller) || isArbiter(process);
      Vote vote =
          messages
              .lastVoteOf(process)
              .filter(
                  any ->
                      arbiter
                          && hasOneVote
                          && !any.call().equals(call)
                          && graph.containsVertex(any.call())
                          && isOld.test(any.send()))
              .orElse(null);
      if (vote == null
          && (!needsEach || exchange.answered.contains(process) || process.equals(caller))) {
        continue;
      }
      Dependency dependency = new Dependency(call, process, asked.getValue(), vote);
      firstDependencies.putIfAbsent(call, dependency);
      Operation blocker = vote != null ? vote.call() : waiters.get(process);
      // An arbiter's silence is not the doing of its own client, unless that has its vote.
      if (blocker != null && (vote != null || !arbiter || messages.lastVoteOf(process).isEmpty())) {
        graph.addEdge(call, blocker, dependency);
      }
    }
  }

  private boolean isArbiter(String process) {
    Operation own = waiters.get(process);
    return own != null ? messages.of(own).asked.containsKey(process) : !messages.isClient(process);
  }

  /** The waits of a shortest cycle through the earliest call that is on one, in order; or none. */
  List<Wait> cycle() {
    Set<Operation> onCycles = new CycleDetector<>(graph).findCycles();
    Optional<Operation> first = graph.vertexSet().stream().filter(onCycles::contains).findFirst();
    if (first.isEmpty()) {
      return List.of();
    }
    SingleSourcePaths<Operation, Dependency> paths =
        new BFSShortestPath<>(graph).getPaths(first.get());
    Dependency last =
        graph.incomingEdgesOf(first.get()).stream()
            .min(Comparator.comparingDouble(edge -> paths.getWeight(edge.call())))
            .orElseThrow();
    return Stream.concat(paths.getPath(last.call()).getEdgeList().stream(), Stream.of(last))
        .map(edge -> waitOf(edge, WaitKind.CYCLE))
        .toList();
  }

  /** What the call lacks, if a process that it asked never answered or has voted for another. */
  Optional<Wait> explain(Operation call) {
    Dependency dependency = firstDependencies.get(call);
    if (dependency != null) {
      return Optional.of(waitOf(dependency, WaitKind.NO_ANSWER));
    }
    Exchange exchange = messages.of(call);
    if (!exchange.answered.isEmpty() || exchange.silent().isEmpty()) {
      return Optional.empty();
    }
    int question = requireNonNull(exchange.asked.get(exchange.silent().get(0)));
    String reason = "no process answered its " + Phrases.message(history, question);
    return Optional.of(new Wait(call.invoke(), null, question, null, WaitKind.NO_ANSWER, reason));
  }

  private Wait waitOf(Dependency dependency, WaitKind kind) {
    String process = Phrases.process(dependency.process());
    Vote vote = dependency.vote();
    String receiver = vote == null ? "" : Phrases.who(history, vote.call().invoke());
    String reason =
        vote == null
            ? "%s never answered its %s"
                .formatted(process, Phrases.message(history, dependency.question()))
            : "%s's last %s went to %s"
                .formatted(
                    process,
                    Phrases.message(history, vote.send()),
                    receiver.equals(process) ? "itself" : receiver);
    return new Wait(
        dependency.call().invoke(),
        dependency.process(),
        vote == null ? dependency.question() : vote.send(),
        null,
        kind,
        reason);
  }
}
