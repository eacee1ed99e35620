package dev.beforehand.histories;

import dev.beforehand.histories.storage.LongColumn;
import dev.beforehand.histories.storage.SourceLocations;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What happened in one run: events, the faults that were applied, and how it ended. Immutable.
 *
 * <p>Events are numbered from 0 in file order. {@link #event} gives all of one; the accessors that
 * take an event's number allocate nothing, for code that visits millions.
 */
public final class History {
  /** Stands for a missing event. */
  public static final int NONE = -1;

  /** Stands for a missing time, token or lease. */
  public static final long ABSENT = LongColumn.ABSENT;

  /**
   * A fault, and how many events stand before its record.
   *
   * @param healed how many stand before the record that healed it, where a log has one; or {@link
   *     #NONE}
   */
  public record PlacedFault(AppliedFault fault, int position, int healed) {
    public PlacedFault(AppliedFault fault, int position) {
      this(fault, position, NONE);
    }
  }

  /** A causal edge between two events that a log implies without naming a message. */
  public record CausalLink(int from, int to) {}

  final EventTable table;
  final SourceLocations locations;
  final HistoryOrigin origin;
  private final CheckOptions options;
  private final boolean hadMessages;
  private final IntArrayList sends;
  private final Header header;
  private final Ending ending;
  private final List<PlacedFault> faults;
  private final List<CausalLink> links;

  History(HistoryBuilder built, Ending ending) {
    this.table = built.table;
    this.locations = built.locations;
    this.origin = built.origin();
    this.options = built.options;
    this.hadMessages = built.hadMessages;
    this.sends = built.sends;
    this.header = built.header;
    this.ending = ending;
    this.faults = List.copyOf(built.faults);
    this.links = List.copyOf(built.links);
  }

  private History(History same, Header header, CheckOptions options) {
    this.table = same.table;
    this.locations = same.locations;
    this.origin = same.origin;
    this.options = options;
    this.hadMessages = same.hadMessages;
    this.sends = same.sends;
    this.header = header;
    this.ending = same.ending;
    this.faults = same.faults;
    this.links = same.links;
  }

  /** The same history under another header. */
  public History withHeader(Header header) {
    return new History(this, header, options);
  }

  public static HistoryBuilder builder() {
    return new HistoryBuilder();
  }

  /** A settled history of these events, with no header. */
  public static History of(List<Event> events) {
    HistoryBuilder builder = builder();
    events.forEach(builder::add);
    return builder.build();
  }

  public Header header() {
    return header;
  }

  /** How the history is to be judged, beyond what its header lists. */
  public CheckOptions options() {
    return options;
  }

  /** The permits of its locks, by the options or else by the header. */
  public Permits permits() {
    return Objects.requireNonNullElseGet(options.permits(), header::permits);
  }

  /** The same history, with these options in the place of any of its own of the same name. */
  public History with(CheckOptions given) {
    List<String> properties =
        given.properties().isEmpty() ? header.properties() : given.properties();
    boolean timed = Objects.requireNonNullElse(given.timed(), header.timed());
    return new History(
        this, new Header(properties, timed, header.about()), options.overriddenBy(given));
  }

  /** A copy in which each event is what the function makes of its number. */
  public History rewritten(IntFunction<Event> events) {
    return replacing(event -> List.of(events.apply(event)));
  }

  /**
   * A copy in which each event is replaced by those that the function gives for its number. Faults
   * keep their places among the events, and a link goes if its end does.
   */
  public History replacing(IntFunction<List<Event>> events) {
    return new History(copy(events), ending);
  }

  /** The copy that {@link #replacing} describes, before it is built. */
  HistoryBuilder copy(IntFunction<List<Event>> events) {
    HistoryBuilder copy = builder().header(header).end(ending).options(options);
    origin.addTo(copy);
    copy.hadMessages = hasMessages();
    int[] starts = new int[size() + 1];
    for (int event = 0; event < size(); event++) {
      for (Event made : events.apply(event)) {
        copy.add(made, locations.file(event), locations.line(event));
      }
      starts[event + 1] = copy.size();
    }
    for (PlacedFault placed : faults) {
      copy.fault(
          placed.fault,
          starts[placed.position],
          placed.healed == NONE ? NONE : starts[placed.healed]);
    }
    links.stream()
        .filter(link -> starts[link.to] < starts[link.to + 1])
        .forEach(link -> copy.link(starts[link.from], starts[link.to]));
    return copy;
  }

  /** Whether one of Beforehand's runtimes recorded this, so that nothing about it is a guess. */
  public boolean isFromRuntime() {
    return "beforehand".equals(header.about().get("recorder"));
  }

  public Ending ending() {
    return ending;
  }

  public List<PlacedFault> faults() {
    return faults;
  }

  public List<CausalLink> links() {
    return links;
  }

  /** Whether this was read from Jepsen's EDN or its log, whose conventions then apply. */
  public boolean isFromJepsen() {
    return origin.jepsen();
  }

  /** The number of events. */
  public int size() {
    return table.size();
  }

  public Event event(int event) {
    return table.get(event);
  }

  /** All events, as a view that makes each one when it is asked for. */
  public List<Event> events() {
    return new AbstractList<>() {
      @Override
      public Event get(int event) {
        return event(event);
      }

      @Override
      public int size() {
        return table.size();
      }
    };
  }

  /** The names of the processes, in the order of their first events. */
  public List<String> processes() {
    return table.processes.values();
  }

  /** The event's process, as a place in {@link #processes}. */
  public int process(int event) {
    return table.process(event);
  }

  public String processName(int event) {
    return table.processes.get(table.process(event));
  }

  public EventType type(int event) {
    return table.type(event);
  }

  public @Nullable String f(int event) {
    return table.f(event);
  }

  public List<String> to(int event) {
    return table.to(event);
  }

  public @Nullable String key(int event) {
    return table.key(event);
  }

  public @Nullable Object value(int event) {
    return table.value(event);
  }

  /** The event's fields that Beforehand only displays. */
  public Map<String, @Nullable Object> extra(int event) {
    return table.extra(event);
  }

  /** Whether the event has no line in its log, as the call of an acquire that only logs its ok. */
  public boolean isImplied(int event) {
    return table.isImplied(event);
  }

  /** The event's time in nanoseconds, or {@link #ABSENT}. */
  public long time(int event) {
    return table.times.get(event);
  }

  /** The event's fencing token, or {@link #ABSENT}. */
  public long token(int event) {
    return table.tokens.get(event);
  }

  /** The length of the event's lease in nanoseconds, or {@link #ABSENT}. */
  public long lease(int event) {
    return table.leases.get(event);
  }

  /** For a receipt, the send of its message; otherwise {@link #NONE}. */
  public int sendOf(int event) {
    return type(event) == EventType.RECEIVE ? sends.getInt(table.message(event)) : NONE;
  }

  /** Whether processes can influence each other here: there is a message or a link. */
  public boolean hasMessages() {
    return hadMessages || !sends.isEmpty() || !links.isEmpty();
  }

  /** Whether the events come from one file, and from under one header in it. */
  boolean isOneLog() {
    return !origin.severalLogs();
  }

  /** The one kind of stamp in this history, if any event is stamped. */
  public Optional<Class<? extends Stamp>> stampKind() {
    return Optional.ofNullable(table.stamps.kind());
  }

  public boolean isStamped(int event) {
    return table.stamps.has(event);
  }

  public @Nullable Stamp stamp(int event) {
    return table.stamps.get(event);
  }

  /** {@link Stamp#isBefore} for two stamped events. */
  public boolean isStampedBefore(int a, int b) {
    return table.stamps.isBefore(a, b);
  }

  /** Where the event was read, as {@code file:line}. */
  public String location(int event) {
    return locations.file(event) + ":" + locations.line(event);
  }

  /** The exception that names this event, by file and line, as bad input. */
  public InputException badInput(int event, String problem) {
    return new InputException(locations.file(event), locations.line(event), problem);
  }
}
