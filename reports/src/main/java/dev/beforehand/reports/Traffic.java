package dev.beforehand.reports;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.Flight.Fate;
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
final class Traffic {
  private record Route(int send, String target) {}

  private record Channel(int from, int to) {}

  private record Loss(@Nullable String message, String target) {}

  private final Chronicle chronicle;
  private final History history;
  private final Excerpt excerpt;
  // The sends that matter, by process and in order.
  private final Map<Integer, List<Integer>> sends;
  private final Map<Route, List<Integer>> receipts = new LinkedHashMap<>();
  private final Map<Route, Integer> passedBy = new HashMap<>();
  // The last place at which each process that ever crashed was down.
  private final Map<String, Integer> downUntil = new HashMap<>();
  private final Set<Loss> losses = new HashSet<>();

  private Traffic(Chronicle chronicle, Excerpt excerpt) {
    this.chronicle = chronicle;
    this.history = chronicle.history;
    this.excerpt = excerpt;
    sends =
        excerpt.events.stream()
            .map(event -> history.type(event) == EventType.SEND ? event : history.sendOf(event))
            .filter(send -> send != History.NONE)
            .distinct()
            .sorted(Comparator.comparingInt(chronicle::place))
            .collect(Collectors.groupingBy(history::process, TreeMap::new, Collectors.toList()));
    for (History.PlacedFault placed : history.faults()) {
      List<String> ends = placed.fault().targets();
      if (placed.fault().kind().equals("loss")) {
        losses.add(
            new Loss(placed.fault().message(), ends.isEmpty() ? "" : ends.get(ends.size() - 1)));
      }
    }
  }

  /** The flights that start or end at an event of the excerpt. Takes one pass over the history. */
  static List<Flight> of(Chronicle chronicle, Excerpt excerpt) {
    Traffic traffic = new Traffic(chronicle, excerpt);
    traffic.follow();
    List<Flight> flights = new ArrayList<>();
    traffic.receipts.forEach((route, events) -> traffic.addReceived(route, events, flights));
    excerpt.events.forEach(event -> traffic.addUnreceived(event, flights));
    for (History.Link link : chronicle.history.links()) {
      if (excerpt.shows(link.from()) || excerpt.shows(link.to())) {
        String target = chronicle.history.processName(link.to());
        flights.add(new Flight(link.from(), target, link.to(), Fate.DELIVERED, History.NONE));
      }
    }
    return flights;
  }

  private void follow() {
    Set<Integer> watched = new HashSet<>();
    sends.values().forEach(watched::addAll);
    // For each channel, how many of its sender's watched sends a later one has arrived after.
    Map<Channel, Integer> settled = new HashMap<>();
    for (int place = 0; place < chronicle.size(); place++) {
      int event = chronicle.at(place);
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
      Channel channel = new Channel(history.process(send), history.process(event));
      int next = settled.getOrDefault(channel, 0);
      for (; next < own.size() && chronicle.place(own.get(next)) < chronicle.place(send); next++) {
        Route earlier = new Route(own.get(next), target);
        if (!receipts.containsKey(earlier)) {
          passedBy.put(earlier, event);
        }
      }
      settled.put(channel, next);
      if (watched.contains(send)) {
        receipts.computeIfAbsent(new Route(send, target), any -> new ArrayList<>()).add(event);
      }
    }
  }

  private void addReceived(Route route, List<Integer> events, List<Flight> flights) {
    for (int i = 0; i < events.size(); i++) {
      int receipt = events.get(i);
      int passer = i == 0 ? passedBy.getOrDefault(route, History.NONE) : History.NONE;
      Fate fate = i > 0 ? Fate.DUPLICATE : passer == History.NONE ? Fate.DELIVERED : Fate.OVERTAKEN;
      if (excerpt.shows(receipt)
          || (i == 0 && excerpt.shows(route.send) && excerpt.hasLane(receipt))) {
        flights.add(new Flight(route.send, route.target, receipt, fate, passer));
      }
    }
  }

  private void addUnreceived(int send, List<Flight> flights) {
    if (history.type(send) != EventType.SEND) {
      return;
    }
    String id = history.event(send).message();
    boolean settled = history.ending().state() == Ending.State.SETTLED;
    if (history.to(send).isEmpty()
        && receipts.keySet().stream().noneMatch(route -> route.send == send)) {
      boolean recorded = losses.stream().anyMatch(loss -> Objects.equals(loss.message, id));
      boolean crash = downUntil.values().stream().anyMatch(until -> until > chronicle.place(send));
      Fate fate =
          recorded || (settled && !crash)
              ? Fate.LOST
              : settled ? Fate.RECEIVER_DOWN : Fate.IN_FLIGHT;
      flights.add(new Flight(send, null, History.NONE, fate, History.NONE));
    }
    for (String target : excerpt.lanes) {
      Route route = new Route(send, target);
      if (!history.to(send).contains(target) || receipts.containsKey(route)) {
        continue;
      }
      int passer = passedBy.getOrDefault(route, History.NONE);
      Fate fate;
      if (losses.contains(new Loss(id, target)) || losses.contains(new Loss(id, ""))) {
        fate = Fate.LOST;
      } else if (downUntil.getOrDefault(target, -1) > chronicle.place(send)) {
        fate = Fate.RECEIVER_DOWN;
      } else if (settled) {
        fate = Fate.LOST;
      } else {
        fate = passer == History.NONE ? Fate.IN_FLIGHT : Fate.OVERTAKEN;
      }
      flights.add(
          new Flight(
              send, target, History.NONE, fate, fate == Fate.OVERTAKEN ? passer : History.NONE));
    }
  }
}
