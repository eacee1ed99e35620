package dev.beforehand.reports.story;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.story.MessageTrace.Fate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out what became of the messages of an excerpt, from the events themselves. Fault records
 * only tell a lost message from one that is still on its way.
 */
final class MessageTracer {
  private record AddressedSend(int send, String target) {}

  private record ProcessPair(int from, int to) {}

  private record RecordedLoss(@Nullable String message, String target) {}

  private final DisplayOrder order;
  private final History history;
  private final HistoryExcerpt excerpt;
  // The sends that matter, by process and in order.
  private final Map<Integer, List<Integer>> sends;
  private final Map<AddressedSend, List<Integer>> receipts = new LinkedHashMap<>();
  private final Map<AddressedSend, Integer> overtakenBy = new HashMap<>();
  // The last place at which each process that ever crashed was down.
  private final Map<String, Integer> downUntil = new HashMap<>();
  private final Set<RecordedLoss> losses = new HashSet<>();
  private final List<MessageTrace> messages = new ArrayList<>();

  private MessageTracer(DisplayOrder order, HistoryExcerpt excerpt) {
    this.order = order;
    this.history = order.history;
    this.excerpt = excerpt;
    sends =
        excerpt.events.stream()
            .map(event -> history.type(event) == EventType.SEND ? event : history.sendOf(event))
            .filter(send -> send != History.NONE)
            .distinct()
            .sorted(Comparator.comparingInt(order::place))
            .collect(Collectors.groupingBy(history::process, TreeMap::new, Collectors.toList()));
    for (History.PlacedFault placed : history.faults()) {
      List<String> ends = placed.fault().targets();
      String target = ends.isEmpty() ? "" : ends.get(ends.size() - 1);
      if (placed.fault().isLoss()) {
        losses.add(new RecordedLoss(placed.fault().message(), target));
      }
    }
  }

  /** The messages that start or end at an event of the excerpt. Takes one pass over the history. */
  static List<MessageTrace> of(DisplayOrder order, HistoryExcerpt excerpt) {
    MessageTracer tracer = new MessageTracer(order, excerpt);
    tracer.scanHistory();
    tracer.receipts.forEach(tracer::addReceived);
    excerpt.events.stream()
        .filter(event -> order.history.type(event) == EventType.SEND)
        .forEach(tracer::addUnreceived);
    order.history.links().forEach(link -> tracer.addLink(link.from(), link.to()));
    return tracer.messages;
  }

  private void addLink(int from, int to) {
    if (excerpt.shows(from) || excerpt.shows(to)) {
      String target = history.processName(to);
      messages.add(new MessageTrace(from, target, to, Fate.DELIVERED, History.NONE));
    }
  }

  private void scanHistory() {
    Set<Integer> watched = new HashSet<>();
    sends.values().forEach(watched::addAll);
    // For each channel, how many of its sender's watched sends a later one has arrived after.
    Map<ProcessPair, Integer> settled = new HashMap<>();
    for (int place = 0; place < order.size(); place++) {
      int event = order.eventAt(place);
      if (history.type(event).isCrashOrRestart()) {
        boolean back = history.type(event) == EventType.RESTART;
        downUntil.put(history.processName(event), back ? place : Integer.MAX_VALUE);
      }
      int send = history.sendOf(event);
      List<Integer> own = send == History.NONE ? null : sends.get(history.process(send));
      if (own == null) {
        continue;
      }
      String target = history.processName(event);
      ProcessPair channel = new ProcessPair(history.process(send), history.process(event));
      int next = settled.getOrDefault(channel, 0);
      for (; next < own.size() && order.place(own.get(next)) < order.place(send); next++) {
        AddressedSend earlier = new AddressedSend(own.get(next), target);
        if (!receipts.containsKey(earlier)) {
          overtakenBy.put(earlier, event);
        }
      }
      settled.put(channel, next);
      if (watched.contains(send)) {
        receipts
            .computeIfAbsent(new AddressedSend(send, target), any -> new ArrayList<>())
            .add(event);
      }
    }
  }

  private void addReceived(AddressedSend addressed, List<Integer> events) {
    for (int i = 0; i < events.size(); i++) {
      int receipt = events.get(i);
      int overtaker = i == 0 ? overtakenBy.getOrDefault(addressed, History.NONE) : History.NONE;
      Fate fate =
          i > 0 ? Fate.DUPLICATE : overtaker == History.NONE ? Fate.DELIVERED : Fate.OVERTAKEN;
      if (excerpt.shows(receipt)
          || (i == 0 && excerpt.shows(addressed.send) && excerpt.hasLane(receipt))) {
        messages.add(new MessageTrace(addressed.send, addressed.target, receipt, fate, overtaker));
      }
    }
  }

  private void addUnreceived(int send) {

    String id = history.event(send).message();
    boolean settled = history.ending().state() == Ending.State.SETTLED;
    if (history.to(send).isEmpty()
        && receipts.keySet().stream().noneMatch(addressed -> addressed.send == send)) {
      boolean recorded = losses.stream().anyMatch(loss -> Objects.equals(loss.message, id));
      boolean crash = downUntil.values().stream().anyMatch(until -> until > order.place(send));
      Fate fate =
          recorded || (settled && !crash)
              ? Fate.LOST
              : settled ? Fate.RECEIVER_DOWN : Fate.IN_FLIGHT;
      messages.add(new MessageTrace(send, null, History.NONE, fate, History.NONE));
    }
    for (String target : excerpt.lanes) {
      AddressedSend addressed = new AddressedSend(send, target);
      if (!history.to(send).contains(target) || receipts.containsKey(addressed)) {
        continue;
      }
      int overtaker = overtakenBy.getOrDefault(addressed, History.NONE);
      boolean recorded =
          losses.contains(new RecordedLoss(id, target))
              || losses.contains(new RecordedLoss(id, ""));
      Fate fate = overtaker == History.NONE ? Fate.IN_FLIGHT : Fate.OVERTAKEN;
      if (!recorded && downUntil.getOrDefault(target, -1) > order.place(send)) {
        fate = Fate.RECEIVER_DOWN;
      } else if (recorded || settled) {
        fate = Fate.LOST;
      }
      overtaker = fate == Fate.OVERTAKEN ? overtaker : History.NONE;
      messages.add(new MessageTrace(send, target, History.NONE, fate, overtaker));
    }
  }
}
