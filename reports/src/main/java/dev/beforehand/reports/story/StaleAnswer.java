package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.linear.LinearizabilityWitness;
import dev.beforehand.checker.linear.LinearizabilityWitness.InvolvedOperation;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.RecordedStates;
import dev.beforehand.reports.order.StateText;
import dev.beforehand.reports.story.WitnessExplanation.Claim;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Explains, in a history with messages, why an answer lacks an update. It follows the answer back
 * to the processes whose states gave it, and the update's value forward: it came too late for them,
 * or was lost, or they had it and did not use it. What it cannot trace, it leaves unsaid.
 */
final class StaleAnswer {
  // So many events up to the answer are searched.
  private static final int WINDOW = 2_000;
  private static final int MAX_UPDATES = 2;
  private static final int MAX_LOSSES = 2;

  /** The events that set each other off and end in the answer, the earliest first. */
  final List<Integer> path;

  /** The events that the claims speak of without citing them. */
  final List<Integer> background = new ArrayList<>();

  private final DisplayOrder order;
  private final History history;
  private final EventSentences sentences;
  private final EventRelevance relevance;
  private final RecordedStates states;
  private final LinearizabilityWitness witness;
  private final Operation call;
  private final List<Integer> window;
  private final ValueFields values;
  // The sends with which processes gave their part of the answer, or else the return itself.
  private final List<Integer> sources;
  private final List<Claim> claims = new ArrayList<>();

  StaleAnswer(DisplayOrder order, LinearizabilityWitness witness) {
    this.order = order;
    this.witness = witness;
    history = order.history;
    sentences = new EventSentences(order);
    relevance = new EventRelevance(order);
    states = new RecordedStates(order);
    call = witness.stuck().operation();
    int end = order.place(call.end());
    window =
        IntStream.rangeClosed(Math.max(0, end - WINDOW), end).mapToObj(order::eventAt).toList();
    values = new ValueFields(order, window);
    sources = sourcesOf(call.end(), Set.of());
    path = new ArrayList<>(relevance.triggers(call.end()));
    Collections.reverse(path);
  }

  /** The claims, in the order of their events. */
  List<Claim> claims() {
    List<InvolvedOperation> updates =
        witness.conflicts().stream()
            .filter(part -> !sentences.isRead(part.operation().invoke()))
            .filter(part -> part.operation().outcome() != Operation.Outcome.FAIL)
            .filter(part -> window.contains(part.operation().invoke()))
            .filter(part -> !wroteResult(part.operation()))
            .toList();
    updates.stream().skip(Math.max(0, updates.size() - MAX_UPDATES)).forEach(this::trace);
    background.addAll(sources);
    int source = sources.get(0);
    if (source != call.end() && (sources.size() > 1 || asksSeveral())) {
      List<String> names = sources.stream().map(sentences::who).distinct().toList();
      cite(
          call.end(),
          ", from the " + (names.size() > 1 ? "answers" : "answer") + " of " + Wording.list(names));
    } else {
      citeWithState(source);
      if (source != call.end()) {
        cite(call.end(), "");
      }
    }
    return claims.stream()
        .distinct()
        .sorted(Comparator.comparingInt(claim -> order.place(claim.event())))
        .toList();
  }

  /**
   * Where the value of a return or a send came from. If a message with a value set it off, that is
   * the first such message from each process; otherwise the process had it from its own state.
   *
   * @param askers the processes that are waiting for this one
   */
  private List<Integer> sourcesOf(int event, Set<Integer> askers) {
    int process = history.process(event);
    boolean stateless = event == call.end() && states.at(event).isEmpty();
    for (int receipt : relevance.triggers(event)) {
      int send = history.sendOf(receipt);
      if (send == History.NONE
          || history.process(receipt) != process
          || history.process(send) == process) {
        continue;
      }
      if (askers.contains(history.process(send)) || !isDuringCall(send)) {
        break;
      }
      if (stateless || (values.carriesAny(send) && !isOfCall(send))) {
        Set<Integer> waiting = new HashSet<>(askers);
        waiting.add(process);
        List<Integer> replies = repliesLike(receipt);
        return replies.size() > 1 ? replies : sourcesOf(replies.get(0), waiting);
      }
    }
    return List.of(event);
  }

  /**
   * The first message of this kind that each process sent the receiver during the call, up to the
   * one on which the receiver acted.
   */
  private List<Integer> repliesLike(int receipt) {
    Map<Integer, Integer> bySender = new LinkedHashMap<>();
    for (int event : window) {
      int send = history.sendOf(event);
      if (send != History.NONE
          && history.process(event) == history.process(receipt)
          && order.place(event) <= order.place(receipt)
          && isDuringCall(send)
          && Objects.equals(history.f(send), history.f(history.sendOf(receipt)))) {
        bySender.putIfAbsent(history.process(send), send);
        if (relevance.step(event).stream().anyMatch(own -> history.type(own) == EventType.SEND)) {
          break;
        }
      }
    }
    return bySender.isEmpty() ? List.of(history.sendOf(receipt)) : List.copyOf(bySender.values());
  }

  private boolean isDuringCall(int event) {
    return order.place(event) > order.place(call.invoke());
  }

  private boolean isOfCall(int send) {
    int input = relevance.trigger(send);
    return input != History.NONE && history.type(input) == EventType.INVOKE;
  }

  /** Whether the caller itself collects the answer from several processes. */
  private boolean asksSeveral() {
    return relevance.step(call.invoke()).stream().mapToInt(event -> history.to(event).size()).sum()
        > 1;
  }

  private void trace(InvolvedOperation part) {
    Operation update = part.operation();
    String name = sentences.who(update.invoke()) + "'s " + Wording.value(part.label());
    BitSet future = new BitSet();
    future.set(update.invoke());
    window.stream().filter(event -> order.causes(event).anyMatch(future::get)).forEach(future::set);
    List<Integer> carriers =
        window.stream().filter(future::get).filter(event -> values.carries(event, update)).toList();
    if (carriers.isEmpty()) {
      // Without their content, only the messages that the call itself sends are known to be of it.
      carriers =
          relevance.step(update.invoke()).stream()
              .filter(event -> history.type(event) == EventType.SEND && !values.carriesAny(event))
              .toList();
    }
    for (InvolvedOperation other : witness.conflicts()) {
      citeEarlyRead(other.operation(), update, name, carriers);
    }
    boolean lost =
        citeLosses(update, name, future, carriers) || citeUnseenLosses(update, name, carriers);
    if (sources.size() == 1) {
      int source = sources.get(0);
      String who = sentences.who(source);
      boolean has =
          values.isKept(source, update)
              && (history.process(source) == history.process(update.invoke())
                  || arrival(carriers, history.processName(source)).isPresent());
      relevance
          .lastRound(source)
          .filter(start -> future.get(start) && (lost || has))
          .ifPresent(start -> cite(start, ", after " + name + " was called"));
      if (future.get(source) && has) {
        claim(source, who + " has " + name + " in its state, but answers without it");
        return;
      } else if (!future.get(source) && order.place(update.invoke()) < order.place(source)) {
        claim(
            source, who + " answers before any chain of messages from " + name + " has reached it");
      }
    }
    // Some messages are always late. That is the cause only where nothing was lost.
    if (!lost) {
      for (int source : sources) {
        citeLate(carriers, source);
        citeIgnored(update, name, carriers, source);
      }
      if (asksSeveral()
          && sources.stream()
              .allMatch(source -> history.process(source) != history.process(call.end()))) {
        citeUncounted(carriers);
      }
    }
  }

  /** Cites where processes lost the value for good, but for a caller that is done with it. */
  private boolean citeLosses(Operation update, String name, BitSet future, List<Integer> carriers) {
    Set<Integer> finishing = new HashSet<>(relevance.triggers(update.end()));
    BitSet past = relevance.causalPast(List.of(call.end()));
    Map<Integer, Integer> gains = new HashMap<>();
    Map<Integer, List<Integer>> losses = new LinkedHashMap<>();
    for (int event : window) {
      if (!future.get(event) || !past.get(event) || states.after(event).isEmpty()) {
        continue;
      }
      int process = history.process(event);
      int input = relevance.step(event).get(0);
      if (values.isKept(event, update)) {
        // A value that no message brought is another that happens to be equal.
        if (input == update.invoke() || carriers.contains(history.sendOf(input))) {
          gains.putIfAbsent(process, input);
          losses.remove(process);
        }
      } else {
        Integer gain = gains.remove(process);
        if (gain != null && !finishing.contains(input)) {
          losses.put(process, List.of(gain, input));
        }
      }
    }
    losses.values().stream()
        .limit(MAX_LOSSES)
        .forEach(pair -> citeLoss(update, name, pair.get(0), pair.get(1)));
    return !losses.isEmpty();
  }

  /**
   * Where states do not show a loss, cites what can have undone the update at a source between its
   * arrival and the answer: a restart, or a request to write the value that was then returned.
   */
  private boolean citeUnseenLosses(Operation update, String name, List<Integer> carriers) {
    int before = claims.size();
    for (int source : sources) {
      Optional<Integer> receipt =
          arrival(carriers, history.processName(source))
              .filter(any -> !values.isKept(source, update));
      window.stream()
          .filter(
              event ->
                  receipt.isPresent()
                      && history.process(event) == history.process(source)
                      && order.place(receipt.get()) < order.place(event)
                      && order.place(event) < order.place(source))
          .filter(event -> history.type(event) == EventType.RESTART || asksToWriteResult(event))
          .findFirst()
          .ifPresent(
              event ->
                  cite(
                      event,
                      (isRepeatedReceipt(event) ? " again" : "")
                          + ", after "
                          + name
                          + " had reached it"));
    }
    return claims.size() > before;
  }

  private boolean isRepeatedReceipt(int event) {
    int send = history.sendOf(event);
    return send != History.NONE
        && !arrival(List.of(send), history.processName(event)).equals(Optional.of(event));
  }

  /** Whether the event receives the value that was returned, straight from a call that wrote it. */
  private boolean asksToWriteResult(int event) {
    int send = history.sendOf(event);
    Operation write =
        send != History.NONE && isOfCall(send) ? order.operation(relevance.trigger(send)) : null;
    return write != null && values.carries(send, write) && wroteResult(write);
  }

  /** Whether the update wrote the value that the call returned. */
  private boolean wroteResult(Operation update) {
    Object result = PlainValues.plain(history.value(call.end()));
    return result != null && result.equals(ValueFields.written(history, update));
  }

  private void citeLoss(Operation update, String name, int gain, int loss) {
    // The process may have vouched for the update: by the reply that ended it, or as one of
    // several.
    Optional<Integer> reply =
        relevance.triggers(update.end()).stream()
            .filter(event -> history.type(event) == EventType.SEND)
            .findFirst()
            .filter(
                send ->
                    history.process(send) == history.process(loss)
                        && order.place(send) < order.place(loss));
    if (reply.isPresent()) {
      citeWithState(reply.get());
    } else {
      cite(gain, ", and so has " + name + " in its state");
    }
    cite(loss, ", and no longer has " + name);
    if (history.type(loss) == EventType.RESTART) {
      citeRecovery(loss, update);
    }
    if (update.isOk() && order.place(loss) < order.place(update.end())) {
      String caller = history.processName(update.end());
      arrival(relevance.step(gain), caller)
          .filter(receipt -> order.place(receipt) < order.place(update.end()))
          .ifPresent(
              receipt -> {
                background.add(receipt);
                cite(
                    update.end(),
                    ", with %s's %s from before that loss among its replies"
                        .formatted(sentences.who(loss), sentences.message(receipt)));
              });
    }
  }

  /**
   * Cites the last reply to what a process sent as it restarted, if none brought the value back.
   */
  private void citeRecovery(int restart, Operation update) {
    List<Integer> replies =
        window.stream()
            .filter(
                event ->
                    history.process(event) == history.process(restart)
                        && history.sendOf(event) != History.NONE)
            .filter(
                event ->
                    relevance.triggers(event).indexOf(restart) == EventRelevance.ROUND_TRIP
                        && values.carriesAny(history.sendOf(event)))
            .toList();
    if (!replies.isEmpty()
        && replies.stream().noneMatch(event -> values.carries(history.sendOf(event), update))) {
      background.addAll(replies);
      List<String> names =
          replies.stream().map(history::sendOf).map(sentences::who).distinct().toList();
      claim(
          replies.get(replies.size() - 1),
          sentences.who(restart)
              + " has heard back from "
              + Wording.list(names)
              + " since its restart, and no reply has the value");
    }
  }

  private void citeWithState(int event) {
    String state = new StateText(order).whole(states.at(event));
    cite(event, state.isEmpty() ? "" : ", in the state: " + state);
  }

  /** Cites a read that returned the value while that was still on its way to others. */
  private void citeEarlyRead(
      Operation read, Operation update, String name, List<Integer> carriers) {
    if (!read.isOk()
        || !sentences.isRead(read.invoke())
        || !Objects.equals(
            PlainValues.plain(history.value(read.end())), ValueFields.written(history, update))) {
      return;
    }
    List<String> receivers =
        carriers.stream().flatMap(send -> history.to(send).stream()).distinct().toList();
    List<String> reached =
        receivers.stream()
            .filter(
                to ->
                    arrival(carriers, to)
                        .filter(at -> order.place(at) < order.place(read.end()))
                        .isPresent())
            .toList();
    if (!reached.isEmpty() && reached.size() < receivers.size()) {
      cite(
          read.end(),
          ", when "
              + name
              + " has reached only "
              + Wording.list(reached.stream().map(Wording::process).toList()));
    }
  }

  /** Cites the first carrier to the event's process, if none has arrived by then. */
  private boolean citeLate(List<Integer> carriers, int event) {
    String process = history.processName(event);
    Optional<Integer> late =
        firstTo(carriers, process)
            .filter(send -> order.place(send) < order.place(event))
            .filter(
                send ->
                    arrival(carriers, process)
                        .filter(at -> order.place(at) < order.place(event))
                        .isEmpty());
    late.ifPresent(
        send -> cite(send, ", which has not reached " + sentences.who(event) + " when it answers"));
    return late.isPresent();
  }

  /** Cites a carrier that reached the source in time and left its state without the value. */
  private void citeIgnored(Operation update, String name, List<Integer> carriers, int source) {
    arrival(carriers, history.processName(source))
        .filter(receipt -> order.place(receipt) < order.place(source))
        .filter(
            receipt ->
                StateText.fields(states.at(receipt)) != null
                    && !values.isKept(receipt, update)
                    && !values.isKept(source, update))
        .ifPresent(
            receipt -> {
              background.add(history.sendOf(receipt));
              cite(
                  receipt,
                  ", but does not keep "
                      + name
                      + ", in the state: "
                      + new StateText(order).whole(states.at(receipt)));
            });
  }

  /** A caller that is a replica too may go by what it had when it called. */
  private void citeUncounted(List<Integer> carriers) {
    if (!citeLate(carriers, call.end())) {
      arrival(carriers, history.processName(call.end()))
          .filter(this::isDuringCall)
          .ifPresent(
              receipt -> {
                background.add(history.sendOf(receipt));
                cite(
                    receipt,
                    " after its own "
                        + Wording.name(call.f())
                        + " began, and the answer does not count it");
              });
    }
  }

  private Optional<Integer> firstTo(List<Integer> sends, String process) {
    return sends.stream()
        .filter(
            send ->
                history.to(send).contains(process) && !history.processName(send).equals(process))
        .findFirst();
  }

  /** The process's first receipt of any of these messages, up to the answer. */
  private Optional<Integer> arrival(List<Integer> sends, String process) {
    return window.stream()
        .filter(
            event ->
                history.processName(event).equals(process) && sends.contains(history.sendOf(event)))
        .findFirst();
  }

  private void cite(int event, String more) {
    claim(event, sentences.event(event) + more);
  }

  private void claim(int event, String clause) {
    claims.add(new Claim(event, Wording.sentence(clause)));
  }
}
