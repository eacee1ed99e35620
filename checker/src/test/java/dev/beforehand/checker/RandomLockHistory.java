package dev.beforehand.checker;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.Stamp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A small random history of locks, messages and crashes. Each seed picks how often it does wrong,
 * often never, so that histories which hold are as common as those which do not.
 */
final class RandomLockHistory {
  private static final class Node {
    final String name;
    final List<Event> events = new ArrayList<>();
    final List<Message> inbox = new ArrayList<>();
    // What it truly knows: a vector clock that counts every event.
    final Map<String, Long> past = new HashMap<>();
    long lamport;
    String waitingFor;
    final Deque<String> held = new ArrayDeque<>();
    boolean down;

    Node(String name) {
      this.name = name;
    }
  }

  private record Message(String id, Map<String, Long> past, long lamport) {}

  private record Release(String process, long count) {}

  private final Random random;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Event> all = new ArrayList<>();
  private final Map<String, Release> lastRelease = new HashMap<>();
  private final int stampKind;
  private final double unstamped;
  private final double wrongStamps;
  private final double wrongGrants;
  private final boolean hasTimes;
  private final boolean hasMessages;
  private final boolean timed;
  private final Ending ending;
  private long time;
  private long token;

  RandomLockHistory(long seed) {
    random = new Random(seed);
    stampKind = random.nextInt(3);
    unstamped = random.nextInt(3) * 0.35;
    wrongStamps = random.nextInt(2) * 0.06;
    wrongGrants = random.nextInt(2) * 0.2;
    hasTimes = random.nextInt(4) > 0;
    hasMessages = random.nextInt(8) > 0;
    timed = random.nextInt(5) == 0;
    ending = random.nextInt(6) == 0 ? Ending.UNSETTLED : Ending.SETTLED;
    IntStream.range(0, 2 + random.nextInt(3)).forEach(i -> nodes.add(new Node("P" + i)));
    for (int step = 10 + random.nextInt(70); step > 0; step--) {
      time += random.nextInt(3);
      act(nodes.get(random.nextInt(nodes.size())));
    }
    for (Node node : nodes) {
      while (!node.held.isEmpty() && random.nextInt(8) > 0) {
        release(node);
      }
      if (node.waitingFor != null && random.nextBoolean()) {
        giveUp(node);
      }
    }
  }

  /** The events in the order in which they happened. */
  History inOrder() {
    return build(all);
  }

  /** The same history with the processes interleaved anew, where the format allows that. */
  History shuffled() {
    if (!hasTimes && !inOrder().hasMessages()) {
      return inOrder();
    }
    List<Iterator<Event>> turns = new ArrayList<>();
    for (Node node : nodes) {
      turns.addAll(Collections.nCopies(node.events.size(), node.events.iterator()));
    }
    if (random.nextInt(3) > 0) {
      Collections.shuffle(turns, random);
    }
    return build(turns.stream().map(Iterator::next).toList());
  }

  private History build(List<Event> events) {
    HistoryBuilder history = History.builder().header(new Header(List.of(), timed, Map.of()));
    events.forEach(history::add);
    return history.end(ending).build();
  }

  private void act(Node node) {
    int roll = random.nextInt(100);
    if (node.down) {
      node.down = false;
      node.lamport = random.nextDouble() < 5 * wrongStamps ? 0 : node.lamport;
      add(node, Event.of(node.name, EventType.RESTART));
    } else if (roll < 2) {
      node.held.forEach(lastRelease::remove);
      node.held.clear();
      node.waitingFor = null;
      node.down = true;
      add(node, Event.of(node.name, EventType.CRASH));
    } else if (roll < 22 && hasMessages) {
      send(node);
    } else if (roll < 55 && !node.inbox.isEmpty()) {
      Message message = node.inbox.remove(random.nextInt(node.inbox.size()));
      message.past().forEach((process, count) -> node.past.merge(process, count, Math::max));
      node.lamport = Math.max(node.lamport, message.lamport());
      add(node, Event.of(node.name, EventType.RECEIVE).message(message.id()));
    } else if (roll < 60) {
      add(node, Event.of(node.name, EventType.LOCAL));
    } else {
      useLock(node);
    }
  }

  private void send(Node node) {
    String id = "m" + all.size();
    add(node, Event.of(node.name, EventType.SEND).message(id));
    for (Node receiver : nodes) {
      // Lost, delivered or duplicated, for each receiver of a broadcast.
      int copies = receiver == node ? random.nextInt(10) / 9 : (1 + random.nextInt(6)) / 3;
      receiver.inbox.addAll(
          Collections.nCopies(copies, new Message(id, Map.copyOf(node.past), node.lamport)));
    }
  }

  private void useLock(Node node) {
    String key = node.waitingFor;
    if (key == null && !node.held.isEmpty() && random.nextInt(5) > 0) {
      release(node);
    } else if (key == null) {
      node.waitingFor = random.nextInt(5) == 0 ? "other" : "lock";
      add(node, Event.of(node.name, EventType.INVOKE).f("acquire").key(node.waitingFor));
    } else if (isSafe(node, key) || random.nextDouble() < wrongGrants) {
      node.held.push(key);
      node.waitingFor = null;
      token += 2;
      long given = random.nextDouble() < wrongGrants ? token - 2 - random.nextInt(4) : token;
      add(node, Event.of(node.name, EventType.OK).f("acquire").key(key).token(given));
    } else if (random.nextInt(6) == 0) {
      giveUp(node);
    }
  }

  private boolean isSafe(Node node, String key) {
    Release last = lastRelease.get(key);
    return nodes.stream().noneMatch(other -> other != node && other.held.contains(key))
        && (last == null
            || !hasMessages
            || node.past.getOrDefault(last.process(), 0L) >= last.count());
  }

  private void giveUp(Node node) {
    EventType type = random.nextBoolean() ? EventType.FAIL : EventType.INFO;
    add(node, Event.of(node.name, type).f("acquire").key(node.waitingFor));
    node.waitingFor = null;
  }

  private void release(Node node) {
    String key = node.held.pop();
    add(node, Event.of(node.name, EventType.INVOKE).f("release").key(key));
    lastRelease.put(key, new Release(node.name, node.past.get(node.name)));
    add(
        node,
        Event.of(node.name, random.nextBoolean() ? EventType.OK : EventType.FAIL)
            .f("release")
            .key(key));
  }

  private void add(Node node, Event.Builder event) {
    node.past.merge(node.name, 1L, Long::sum);
    node.lamport++;
    Event built =
        event
            .clock(random.nextDouble() < unstamped ? null : stamp(node))
            .time(hasTimes ? time : null)
            .build();
    node.events.add(built);
    all.add(built);
  }

  private Stamp stamp(Node node) {
    boolean wrong = random.nextDouble() < wrongStamps;
    long count = Math.max(0, node.lamport + (wrong ? random.nextInt(7) - 3 : 0));
    if (stampKind < 2) {
      return stampKind == 0 ? new Stamp.Scalar(count) : new Stamp.Hybrid(count / 3, count % 3);
    }
    if (wrong) {
      // Kept and passed on, so that the vectors stay consistent and only claim too much.
      Node other = nodes.get(random.nextInt(nodes.size()));
      other.past.forEach((process, known) -> node.past.merge(process, known, Math::max));
    }
    Map<String, Long> entries = new HashMap<>(node.past);
    if (wrong && random.nextInt(3) == 0) {
      entries.remove(nodes.get(random.nextInt(nodes.size())).name);
    }
    return Stamp.Vector.of(entries);
  }
}
