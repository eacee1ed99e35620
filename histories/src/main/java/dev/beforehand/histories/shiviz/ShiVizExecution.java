package dev.beforehand.histories.shiviz;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Turns the events of one execution in a ShiViz log into a history. Such a log names no messages,
 * so the causal links come from the vector clocks: an entry that has grown since the host's
 * previous event names an event of another host. A gap or a cycle is then bad input, and an entry
 * that shrinks or is not passed on breaks the clock condition.
 */
public final class ShiVizExecution {
  /** An event, and where it stands in the log. */
  record LoggedEvent(Event event, long ownCount, String file, long line) {
    LoggedEvent(Event event, String file, long line) {
      this(event, ((Stamp.Vector) requireNonNull(event.clock())).get(event.process()), file, line);
    }

    Stamp.Vector clock() {
      return (Stamp.Vector) requireNonNull(event.clock());
    }

    InputException badInput(String problem) {
      return new InputException(file, line, problem);
    }
  }

  /** Text that is no event, but holds a vector clock. The word before the clock may be its host. */
  record StrayClock(String word, Stamp.Vector clock, String file, long line) {}

  /** What stands between two delimiters of one file. */
  record Section(List<LoggedEvent> events, List<StrayClock> strayClocks, long linesPassedOver) {}

  private final String label;
  private final List<StrayClock> strayClocks = new ArrayList<>();
  private long linesPassedOver;
  private final String name;
  private final List<LoggedEvent> entries = new ArrayList<>();

  ShiVizExecution(String file, String execution) {
    label = execution;
    name = execution.isEmpty() ? file : file + " (" + execution + ")";
  }

  static InputException noMatch(String name) {
    return new InputException(
        name
            + ": no line matches the pattern; give --pattern for a vector-clock log, or --format"
            + " for another kind of history. For a lock's log, name the fields of its lines, as with"
            + " --pattern '(?<time>\\S+ \\S+) (?<process>\\S+) (?<event>\\S+) (?<key>.*)'"
            + " --event TEXT=ok:acquire --event TEXT=invoke:release");
  }

  /** What the log's delimiter calls this execution, or else empty. */
  public String label() {
    return label;
  }

  void add(Section section) {
    entries.addAll(section.events);
    strayClocks.addAll(section.strayClocks);
    linesPassedOver += section.linesPassedOver;
  }

  /** Refuses text with a host's clock, unless it only repeats the clock of an event. */
  private void requireNoMissedEvent(Set<String> hosts) {
    Set<Stamp> known = new HashSet<>();
    if (!strayClocks.isEmpty()) {
      entries.forEach(entry -> known.add(entry.clock()));
    }
    for (StrayClock stray : strayClocks) {
      if (!known.contains(stray.clock)
          && stray.clock.processes().stream()
              .anyMatch(host -> hosts.contains(host) || host.equals(stray.word))) {
        throw new InputException(
            stray.file,
            stray.line,
            "this line has a host's clock, but the pattern does not take it for an event; mend the line, or give a --pattern that matches it");
      }
    }
  }

  public History history() {
    if (entries.isEmpty()) {
      throw noMatch(name);
    }
    // Each host's events are sorted by its own clock entry, within the positions that they have.
    Map<String, IntArrayList> positions = new LinkedHashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      positions.computeIfAbsent(entries.get(i).event.process(), host -> new IntArrayList()).add(i);
    }
    requireNoMissedEvent(positions.keySet());
    positions.values().forEach(this::sortHost);
    HistoryBuilder history = History.builder().passOver(linesPassedOver);
    entries.forEach(entry -> history.add(entry.event, entry.file, entry.line));
    for (int i = 0; i < entries.size(); i++) {
      for (int cause : causes(entries.get(i), positions)) {
        history.link(cause, i);
      }
    }
    return history.build();
  }

  private void sortHost(IntArrayList positions) {
    if (IntStream.range(0, positions.size())
        .allMatch(i -> entries.get(positions.getInt(i)).ownCount == i + 1)) {
      return;
    }
    List<LoggedEvent> sorted =
        positions
            .intStream()
            .mapToObj(entries::get)
            .sorted(Comparator.comparingLong(LoggedEvent::ownCount))
            .toList();
    for (int i = 0; i < sorted.size(); i++) {
      LoggedEvent entry = sorted.get(i);
      String host = entry.event.process();
      if (entry.ownCount() == 0) {
        throw entry.badInput("the clock has no entry for its own host, " + host);
      }
      if (entry.ownCount() <= i) {
        LoggedEvent previous = sorted.get(i - 1);
        throw entry.badInput(
            "%s's own entry is %d here, and also at %s:%d"
                    .formatted(host, entry.ownCount(), previous.file, previous.line)
                + (entry.ownCount() == 1 ? "; if the log has several runs, give --delimiter" : ""));
      }
      if (entry.ownCount() > i + 1) {
        throw entry.badInput(
            "a gap in %s's clock: its own entry is %d here, but none of its events has %d"
                .formatted(host, entry.ownCount(), i + 1));
      }
      entries.set(positions.getInt(i), entry);
    }
  }

  /**
   * The direct causes of an event: those on other hosts that its clock newly names, without any
   * that happened before another of them.
   */
  private IntArrayList causes(LoggedEvent entry, Map<String, IntArrayList> positions) {
    String own = entry.event.process();
    int before = (int) entry.ownCount() - 2;
    Stamp.Vector previous =
        before < 0 ? null : entries.get(requireNonNull(positions.get(own)).getInt(before)).clock();
    Stamp.Vector clock = entry.clock();
    IntArrayList causes = new IntArrayList();
    long[] counts = clock.counts();
    for (int i = 0; i < counts.length; i++) {
      String host = clock.processes().get(i);
      long count = counts[i];
      if (host.equals(own) || (previous != null && count <= previous.get(host))) {
        continue;
      }
      IntArrayList theirs = positions.get(host);
      if (theirs == null || count > theirs.size()) {
        throw entry.badInput(
            "the clock names event %d of %s, of which the log has %s; if the run has other logs, give them all with --merge"
                .formatted(count, host, theirs == null ? "none" : "only " + theirs.size()));
      }
      int cause = theirs.getInt((int) count - 1);
      if (causes.intStream().noneMatch(other -> isBefore(cause, other))) {
        causes.removeIf((int other) -> isBefore(other, cause));
        causes.add(cause);
      }
    }
    return causes;
  }

  /** Whether b's clock names a or a later event of its host, so that links lead from a to b. */
  private boolean isBefore(int a, int b) {
    LoggedEvent earlier = entries.get(a);
    return entries.get(b).clock().get(earlier.event.process()) >= earlier.ownCount();
  }
}
