package dev.beforehand.histories;

import dev.beforehand.histories.storage.SourceLocations;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects the records of one history, from one log or several, and checks that they fit together.
 * Not thread-safe, and not to be used after {@link #build}.
 */
public final class HistoryBuilder {
  /** The most events that one history may have. */
  private static final int MAX_EVENTS = 500_000_000;

  final EventTable table = new EventTable();
  final SourceLocations locations = new SourceLocations();
  // For each message, its send or NONE.
  final IntArrayList sends = new IntArrayList();
  final List<History.PlacedFault> faults = new ArrayList<>();
  final List<History.CausalLink> links = new ArrayList<>();
  Header header = Header.NONE;
  CheckOptions options = CheckOptions.NONE;
  boolean independentKeys;
  boolean trace;
  boolean localTimes;
  long timeStep;
  FieldMapping mapping = FieldMapping.NONE;
  // Stays true even if TruncationRepair drops the events that made it so.
  boolean hadMessages;
  private boolean inRealTimeOrder;
  private boolean unwrapped;
  private boolean severalLogs;
  private boolean headerless = true;
  private boolean hasMapValues;
  private long linesPassedOver;
  private long eventsDropped;
  private Ending ending = Ending.SETTLED;

  HistoryBuilder() {}

  public HistoryBuilder header(Header more) {
    header = header.merge(more);
    severalLogs |= size() > 0;
    headerless = false;
    return this;
  }

  /** Says how the history is to be judged. */
  public HistoryBuilder options(CheckOptions more) {
    options = options.overriddenBy(more);
    return this;
  }

  void origin(HistoryOrigin first) {
    inRealTimeOrder |= first.jepsen();
    unwrapped |= first.independent();
    severalLogs |= first.severalLogs();
    headerless = first.headerless();
    trace |= first.trace();
    HistoryOrigin.noteTimes(this, first.localTimes(), first.timeStep());
    mapping = mapping.overriddenBy(first.mapping());
    passOver(first.linesPassedOver()).drop(first.eventsDropped());
  }

  HistoryOrigin origin() {
    return new HistoryOrigin(
        inRealTimeOrder,
        unwrapped || independentKeys,
        severalLogs || !locations.isOneFile(),
        headerless,
        trace,
        mapping,
        localTimes,
        timeStep,
        linesPassedOver,
        eventsDropped);
  }

  /** Counts lines of a log that were no events. */
  public HistoryBuilder passOver(long lines) {
    linesPassedOver += lines;
    return this;
  }

  /** Counts events that had to be left out because a log was cut short. */
  public HistoryBuilder drop(long events) {
    eventsDropped += events;
    return this;
  }

  /** Says how a log ended. Of several logs, the one that ended worst counts. */
  public HistoryBuilder end(Ending more) {
    ending = more.merge(ending);
    return this;
  }

  /** Says that file order is real-time order by the rules of the format, as in Jepsen's EDN. */
  public HistoryBuilder inRealTimeOrder() {
    inRealTimeOrder = true;
    return this;
  }

  public HistoryBuilder fault(AppliedFault fault) {
    return fault(fault, size());
  }

  /**
   * Adds a fault that belongs after the first {@code position} events and after all other faults.
   */
  public HistoryBuilder fault(AppliedFault fault, int position) {
    return fault(fault, position, History.NONE);
  }

  public HistoryBuilder fault(AppliedFault fault, int position, int healed) {
    faults.add(new History.PlacedFault(fault, position, healed));
    return this;
  }

  /** Adds a causal edge between two events, by the numbers that {@link #add} gave them. */
  public HistoryBuilder link(int from, int to) {
    links.add(new History.CausalLink(from, to));
    return this;
  }

  /** The number of events so far. */
  public int size() {
    return table.size();
  }

  /** The time of the latest event, if there is one and it has a time. */
  public @Nullable Long lastTime() {
    return size() == 0 ? null : table.times.boxed(size() - 1);
  }

  /** Adds an event that comes from no file, and returns its number. */
  public int add(Event event) {
    return add(event, "history", size() + 1L);
  }

  /**
   * Adds an event and returns its number.
   *
   * @throws InputException if it does not fit the events before it
   */
  public int add(Event event, String file, long line) {
    try {
      requireRoom();
      boolean wrapped = (independentKeys && !unwrapped) || IndependentKeys.isMarked(event);
      int id = table.add(wrapped ? IndependentKeys.unwrapped(event) : event);
      hasMapValues |= event.type() == EventType.OK && table.value(id) instanceof Map;
      locations.add(id, file, line);
      if (event.type() == EventType.SEND || event.type() == EventType.RECEIVE) {
        matchMessage(id, event);
      }
      return id;
    } catch (InputException e) {
      throw e.at(file, line);
    }
  }

  /**
   * Adds an event of the simulator, which numbers its messages in the order of their sends, so that
   * no id has to be made or looked up. All events of the history must come in this way.
   *
   * @param message the number of the message that the event sends or receives, or else -1
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  public void addSimulated(Event event, int message) {
    requireRoom();
    int id = table.add(event, message);
    locations.add(id, "history", id + 1L);
    if (event.type() == EventType.SEND) {
      sends.add(id);
    }
  }

  /**
   * The id that {@link #addSimulated} gives a message.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  public static String messageId(int number) {
    return "m" + (number + 1);
  }

  /**
   * Says that the run had messages, whose sends and receipts are left out.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  public void omitMessages() {
    hadMessages = true;
  }

  private void requireRoom() {
    if (size() == MAX_EVENTS) {
      throw new InputException("more than " + MAX_EVENTS + " events");
    }
  }

  private void matchMessage(int id, Event event) {
    if (event.message() == null) {
      throw new InputException("a " + event.type() + " needs a \"message\" id");
    }
    int message = table.message(id);
    while (sends.size() <= message) {
      sends.add(History.NONE);
    }
    int first = event.type() == EventType.SEND ? sends.set(message, id) : History.NONE;
    if (first != History.NONE) {
      throw new InputException(
          "message \"%s\" is sent twice; the first send is at %s:%d"
              .formatted(event.message(), locations.file(first), locations.line(first)));
    }
  }

  /**
   * The history. If it was cut short, receipts that lost their send are left out, with all that
   * follows from them.
   *
   * @throws InputException if a whole history has a receipt with no send
   */
  public History build() {
    History history = matched(new History(this, ending));
    return hasMapValues && headerless ? JepsenClients.withOwnersAndFences(history) : history;
  }

  private History matched(History history) {
    if (!sends.contains(History.NONE)) {
      return history;
    }
    IntArrayList unmatchedReceipts = new IntArrayList();
    for (int event = 0; event < size(); event++) {
      if (history.type(event) == EventType.RECEIVE && history.sendOf(event) == History.NONE) {
        unmatchedReceipts.add(event);
      }
    }
    if (unmatchedReceipts.isEmpty()) {
      return history;
    }
    if (ending.state() == Ending.State.CUT_SHORT) {
      return TruncationRepair.withoutFutureOf(history, unmatchedReceipts);
    }
    int unmatched = unmatchedReceipts.getInt(0);
    throw history.badInput(
        unmatched,
        "message \""
            + history.event(unmatched).message()
            + "\" is received but never sent; if the run has other logs, give them all with --merge");
  }
}
