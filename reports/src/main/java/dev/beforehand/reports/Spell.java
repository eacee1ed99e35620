package dev.beforehand.reports;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A fault, placed among the events.
 *
 * @param until when it healed, or the end of the history; none for a fault of one instant
 */
record Spell(AppliedFault fault, Moment from, @Nullable Moment until) {
  private static final Pattern OPENING =
      Pattern.compile("(?i)(start|kill|pause|partition)(?:[-_ ](.*))?");
  private static final Pattern CLOSING =
      Pattern.compile("(?i)(stop|resume|heal|restart)(?:[-_ ](.*))?");

  /** All faults in order. A nemesis's start and the stop that follows it make one spell. */
  static List<Spell> of(Chronicle chronicle) {
    List<Spell> spells = new ArrayList<>();
    Map<String, Integer> open = new HashMap<>();
    Set<String> closed = new HashSet<>();
    for (History.PlacedFault placed : chronicle.history.faults()) {
      AppliedFault fault = placed.fault();
      Moment from = moment(chronicle, placed);
      Long until = fault.until();
      Matcher opening = OPENING.matcher(fault.kind());
      Matcher closing = CLOSING.matcher(fault.kind());
      if (until != null && chronicle.hasTimes()) {
        spells.add(new Spell(fault, from, chronicle.atTime(until)));
      } else if (opening.matches()) {
        // A nemesis logs both the call and the return of its operation.
        if (open.putIfAbsent(topic(opening), spells.size()) == null) {
          spells.add(new Spell(fault, from, chronicle.end()));
        }
      } else if (closing.matches() && (!open.isEmpty() || !closed.isEmpty())) {
        String topic = topic(closing);
        for (String key :
            open.containsKey(topic) || closed.contains(topic)
                ? Set.of(topic)
                : Set.copyOf(open.keySet())) {
          Integer index = open.remove(key);
          if (index != null) {
            Spell begun = spells.get(index);
            spells.set(index, new Spell(begun.fault, begun.from, from));
            closed.add(key);
          }
        }
      } else {
        spells.add(new Spell(fault, from, null));
      }
    }
    spells.sort(Comparator.comparingDouble(spell -> spell.from.place()));
    return spells;
  }

  private static String topic(Matcher name) {
    return Objects.requireNonNullElse(name.group(2), "");
  }

  private static Moment moment(Chronicle chronicle, History.PlacedFault placed) {
    int position = placed.position();
    Moment next = chronicle.of(position < chronicle.size() ? position : History.NONE);
    Long time = placed.fault().time();
    return time == null || time == next.time() || !chronicle.hasTimes()
        ? new Moment(next.place() - 0.5, next.time())
        : chronicle.atTime(time);
  }

  Moment last() {
    return until == null ? from : until;
  }

  /** Whether events tell of it, so that it needs no step or band of its own. */
  boolean isToldByEvents(History history) {
    boolean stops = fault.kind().equals("crash") || fault.kind().equals("restart");
    return history.hasMessages()
        && (fault.message() != null
            || (stops && !Collections.disjoint(fault.targets(), history.processes())));
  }

  /** What happened, as a clause. */
  String clause() {
    return Words.clip(fault.detail().isBlank() ? fault.kind() : fault.detail(), 240);
  }
}
