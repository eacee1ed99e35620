package dev.beforehand.checker.locks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whom each call asked and who answered, as far as a history shows that without knowledge of the
 * protocol. A call <em>asks</em> with the messages that it sends at once. An <em>answer</em> is any
 * later message back from a process that has had the question, other than a question of its own.
 */
final class RequestMessages {
  /** The messages of one call. */
  static final class Exchange {
    final Operation call;

    /** For each process that was asked, the send. */
    final Map<String, Integer> asked = new LinkedHashMap<>();

    final Set<String> reached = new HashSet<>();
    final Set<String> answered = new HashSet<>();

    private Exchange(Operation call) {
      this.call = call;
    }

    /** Those that had the question and never answered. */
    List<String> silent() {
      return asked.keySet().stream()
          .filter(any -> reached.contains(any) && !answered.contains(any))
          .toList();
    }
  }

  /** A message that gives a process's vote to a call. */
  record Vote(int send, Operation call) {}

  private final History history;
  private final CausalGraph graph;
  private final Map<Operation, Exchange> exchanges = new HashMap<>();
  private final Map<Integer, Exchange> byQuestion = new HashMap<>();
  private final Map<String, Exchange> latest = new HashMap<>();
  private final Map<String, Vote> lastVotes = new HashMap<>();
  // For each process, the one that has its vote and has not been heard from since.
  private final Map<String, String> voteHolders = new HashMap<>();
  private boolean anyQuestionArrived;
  private @Nullable String voteKind;
  private boolean votesAreExclusive = true;

  RequestMessages(Analysis analysis) {
    this.history = analysis.history();
    this.graph = analysis.graph();
    analysis.operations().stream()
        .filter(call -> !call.f().equals(Event.RELEASE))
        .forEach(this::addQuestions);
    for (int rank = 0; rank < history.size(); rank++) {
      int event = graph.atRank(rank);
      if (history.type(event) == EventType.RECEIVE) {
        onReceipt(event);
      } else if (isProtocolSend(event)) {
        onSend(event);
      }
    }
  }

  Exchange of(Operation call) {
    return requireNonNull(exchanges.get(call));
  }

  /** Whether some call succeeded though a process that it asked had not answered. */
  boolean someAnswersSuffice() {
    return exchanges.values().stream()
        .anyMatch(any -> any.call.isOk() && !any.answered.containsAll(any.asked.keySet()));
  }

  /**
   * The last vote of a process. A vote is the kind of answer that the very first question got, when
   * nothing stood in its way, provided that no process gave another before it had heard back.
   */
  Optional<Vote> lastVoteOf(String process) {
    return votesAreExclusive ? Optional.ofNullable(lastVotes.get(process)) : Optional.empty();
  }

  /** Whether the process made any call of its own. */
  boolean isClient(String process) {
    return exchanges.keySet().stream()
        .anyMatch(call -> history.processName(call.invoke()).equals(process));
  }

  private void addQuestions(Operation call) {
    Exchange exchange = new Exchange(call);
    exchanges.put(call, exchange);
    for (int send = graph.next(call.invoke()); isProtocolSend(send); send = graph.next(send)) {
      byQuestion.put(send, exchange);
      for (String target : history.to(send)) {
        exchange.asked.putIfAbsent(target, send);
      }
    }
  }

  private void onReceipt(int receipt) {
    int send = history.sendOf(receipt);
    String process = history.processName(receipt);
    String sender = history.processName(send);
    voteHolders.remove(process, sender);
    Exchange exchange = byQuestion.get(send);
    if (exchange == null) {
      return;
    }
    exchange.reached.add(process);
    int next = graph.next(receipt);
    if (!anyQuestionArrived && isProtocolSend(next) && history.to(next).equals(List.of(sender))) {
      voteKind = history.f(next);
    }
    anyQuestionArrived = true;
  }

  private void onSend(int send) {
    String process = history.processName(send);
    if (byQuestion.containsKey(send)) {
      latest.put(process, byQuestion.get(send));
      return;
    }
    for (String target : history.to(send)) {
      Exchange exchange = latest.get(target);
      if (exchange == null || !exchange.reached.contains(process)) {
        continue;
      }
      int end = exchange.call.end();
      if (end == History.NONE || graph.rank(send) < graph.rank(end)) {
        exchange.answered.add(process);
      }
      if (voteKind != null && voteKind.equals(history.f(send))) {
        String holder = voteHolders.put(process, target);
        votesAreExclusive &= holder == null || holder.equals(target);
        lastVotes.put(process, new Vote(send, exchange.call));
      }
    }
  }

  private boolean isProtocolSend(int event) {
    return event != History.NONE
        && history.type(event) == EventType.SEND
        && !Event.APPLICATION.equals(history.f(event));
  }
}
