package dev.beforehand.faults.exec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beforehand.faults.run.TimeOrderedHistory;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.json.JsonValueReader;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the history of a run, with no causal edge that is not true.
 *
 * <p>A line that was written to a node may not have been read when the node next prints. So it
 * enters the node's events only once a {@code seen} says that the node has taken it. If a message
 * between nodes lacks {@code seen}, the history has no messages at all.
 */
final class ExecRecorder {
  private static final int MAX_MESSAGES = 1_000_000;
  private static final int SHOWN_CHARACTERS = 80;

  /** An event whose time may still move, if it is a send or a receipt. */
  private static final class Draft {
    final Event.Builder event;
    final boolean isMessage;
    long time;

    Draft(Event.Builder event, boolean isMessage, long time) {
      this.event = event;
      this.isMessage = isMessage;
      this.time = time;
    }
  }

  /** An event that happens when the node takes the line of this number, counted from 1. */
  private record UnreadLine(long number, Draft draft) {}

  /** A node's last send, which the next one joins if it has the same seen and stamp. */
  private record Broadcast(String id, long seen, Stamp stamp, List<String> to, Draft draft) {}

  private static final class Timeline {
    final List<Draft> events = new ArrayList<>();
    final Deque<UnreadLine> unread = new ArrayDeque<>();
    long written;
    long seen;
    // Whether its init_ok had seen. In another node, a field of that name may mean anything.
    boolean counts;
    @Nullable Broadcast broadcast;
  }

  private final List<Timeline> timelines;
  private final TimeOrderedHistory records = new TimeOrderedHistory();
  private long messages;
  private @Nullable Class<? extends Stamp> stampKind;
  private @Nullable String withoutSeen;
  private boolean timed;

  ExecRecorder(int nodes) {
    timelines = Stream.generate(Timeline::new).limit(nodes).toList();
  }

  /** Counts a line that is written to a node and is no event, and returns its number. */
  long lineWritten(int node) {
    return ++timelines.get(node).written;
  }

  /** Records a message that is written to a node, to be placed where the node takes it. */
  void delivered(MessageRouter.Packet packet, long time) {
    long number = lineWritten(packet.to());
    if (withoutSeen == null) {
      Event.Builder receipt =
          Event.of(ExecNode.name(packet.to()), EventType.RECEIVE)
              .f(packet.type())
              .message(packet.id());
      timelines.get(packet.to()).unread.add(new UnreadLine(number, new Draft(receipt, true, time)));
    }
  }

  /** Records the call of a client that is part of a node's process, and is on this line. */
  void invoked(int node, long line, Event.Builder call, long time) {
    timelines.get(node).unread.add(new UnreadLine(line, new Draft(call, false, time)));
  }

  /** Records the end of a call of a client that is part of a node's process. */
  void completed(int node, Event.Builder completion, long time) {
    Timeline timeline = timelines.get(node);
    placeCalls(timeline);
    timeline.events.add(new Draft(completion, false, time));
  }

  /** Records an event of a client that is a process of its own. */
  void add(Event.Builder event, long time) {
    records.add(event.time(time).build());
  }

  /** Records a fault, and returns a way to correct it once its end is known. */
  Consumer<AppliedFault> add(AppliedFault fault) {
    return records.add(fault);
  }

  /** Takes note of a node's answer to init. */
  void initialized(int node, NodeMessage answer) {
    timelines.get(node).counts = answer.integer("seen") != null;
    answered(node, answer, 1);
  }

  /**
   * Takes note of a node's answer to a client.
   *
   * @param request the line on which this node got the request, or 0 if another node got it
   */
  void answered(int node, NodeMessage answer, long request) {
    timed |= !takeSeen(node, answer, request) || request == 0;
  }

  /** Says that the order of holds rests on more than the nodes' messages, as with a lease. */
  void compareInRealTime() {
    timed = true;
  }

  /** Records a message from one node to another, and returns the id of its send. */
  String sent(int node, NodeMessage message, long time) {
    if (!takeSeen(node, message, 1) && withoutSeen == null) {
      withoutSeen = ExecNode.name(node) + "'s " + message.type() + " has no \"seen\"";
    }
    String id = "m" + ++messages;
    if (withoutSeen != null) {
      return id;
    }
    if (messages > MAX_MESSAGES) {
      throw new BadOutputException(
          "floods the history, which takes %s messages; ask for a shorter run. The last"
              .formatted(TextFormat.number(MAX_MESSAGES)),
          message);
    }
    Timeline timeline = timelines.get(node);
    Stamp stamp = stampOf(message);
    Broadcast last = timeline.broadcast;
    if (last != null && last.seen() == timeline.seen && last.stamp().equals(stamp)) {
      if (!last.to().contains(message.dest())) {
        last.to().add(message.dest());
        last.draft().event.to(last.to());
      }
      return last.id();
    }
    List<String> to = new ArrayList<>(List.of(message.dest()));
    Event.Builder send =
        Event.of(ExecNode.name(node), EventType.SEND)
            .f(message.type())
            .message(id)
            .to(to)
            .value(content(message.body()))
            .clock(stamp);
    Draft draft = new Draft(send, true, time);
    timeline.events.add(draft);
    timeline.broadcast = stamp == null ? null : new Broadcast(id, timeline.seen, stamp, to, draft);
    return id;
  }

  /** Records a crash, which loses the messages that the node is not known to have taken. */
  void crashed(int node, long time) {
    completed(node, Event.of(ExecNode.name(node), EventType.CRASH), time);
    Timeline timeline = timelines.get(node);
    timeline.unread.clear();
    timeline.written = 0;
    timeline.seen = 0;
    timeline.counts = false;
    timeline.broadcast = null;
  }

  void restarted(int node, long time) {
    completed(node, Event.of(ExecNode.name(node), EventType.RESTART), time);
  }

  /** Why the history has no stamps to judge, or null if it has. */
  @Nullable String whyUnstamped() {
    if (withoutSeen != null) {
      return withoutSeen + ", so what happened before what is not known";
    }
    if (messages == 0) {
      return "the nodes sent each other no message, and so no \"seen\" or \"clock\"";
    }
    return stampKind == null ? "no message has a \"clock\"" : null;
  }

  History history(Header header, Ending ending) {
    for (Timeline timeline : timelines) {
      // Nothing follows these, so they add no edge to another process.
      timeline.unread.forEach(line -> timeline.events.add(line.draft()));
      if (withoutSeen != null) {
        timeline.events.removeIf(draft -> draft.isMessage);
      }
      orderTimes(timeline.events);
      timeline.events.forEach(draft -> add(draft.event, draft.time));
    }
    boolean inRealTime = timed || withoutSeen != null || messages == 0;
    return records.build(new Header(header.properties(), inRealTime, header.about()), ending);
  }

  /**
   * Makes a node's times follow the order of its events. Verdicts rest on the times of calls and
   * crashes, so only those of messages move.
   */
  private static void orderTimes(List<Draft> events) {
    for (int i = 1; i < events.size(); i++) {
      if (events.get(i).isMessage) {
        events.get(i).time = Math.max(events.get(i).time, events.get(i - 1).time);
      }
    }
    for (int i = events.size() - 2; i >= 0; i--) {
      if (events.get(i).isMessage) {
        events.get(i).time = Math.min(events.get(i).time, events.get(i + 1).time);
      }
    }
  }

  /** Places the calls that the node is not known to have taken, since they were made anyway. */
  private static void placeCalls(Timeline timeline) {
    timeline.unread.stream()
        .map(UnreadLine::draft)
        .filter(draft -> !draft.isMessage)
        .forEach(timeline.events::add);
    timeline.unread.removeIf(line -> !line.draft().isMessage);
  }

  /**
   * Places the lines that a message says its node has taken, and tells whether it says so.
   *
   * @param known a line that the node must have taken to print this message
   */
  private boolean takeSeen(int node, NodeMessage message, long known) {
    Timeline timeline = timelines.get(node);
    Long seen = message.integer("seen");
    long least = Math.max(known, timeline.seen);
    boolean possible = seen != null && least <= seen && seen <= timeline.written;
    if (seen != null && !possible && timeline.counts) {
      throw new BadOutputException(
          "gave %d as \"seen\", but had taken at least %d and at most %d lines, init included"
              .formatted(seen, least, timeline.written),
          message);
    }
    timeline.seen = possible ? Objects.requireNonNull(seen) : least;
    while (!timeline.unread.isEmpty() && timeline.unread.element().number() <= timeline.seen) {
      timeline.events.add(timeline.unread.remove().draft());
    }
    return possible;
  }

  private @Nullable Stamp stampOf(NodeMessage message) {
    if (!message.body().hasNonNull("clock")) {
      return null;
    }
    Stamp stamp;
    try {
      stamp = JsonValueReader.parseStamp(message.body().get("clock").toString()).orElse(null);
    } catch (InputException e) {
      stamp = null;
    }
    if (stamp == null || (stampKind != null && stampKind != stamp.getClass())) {
      throw new BadOutputException(
          "gave a bad \"clock\": all must be integers, arrays of them or objects of them", message);
    }
    stampKind = stamp.getClass();
    return stamp;
  }

  /** What a report shows of a body, beside its type and stamp. */
  private static @Nullable String content(JsonNode body) {
    ObjectNode rest = NodeMessage.JSON.createObjectNode();
    body.properties().forEach(field -> rest.set(field.getKey(), field.getValue()));
    rest.remove(List.of("type", "seen", "clock"));
    return rest.isEmpty() ? null : TextFormat.clip(rest.toString(), SHOWN_CHARACTERS);
  }
}
