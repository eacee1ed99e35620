package dev.beforehand.reports;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a timeline shows in a lane.
 *
 * @param lane or {@link #FAULTS}
 * @param until none if it has no end
 * @param step the number of the step that tells it, or 0
 */
record Bar(
    int lane,
    Symbol symbol,
    Moment from,
    @Nullable Moment until,
    String label,
    int step,
    boolean culprit) {
  /** The lane above the processes. */
  static final int FAULTS = -1;

  private static final int MAX_LABEL = 260;

  /** The faults, operations, holds and leases of a scene. */
  static List<Bar> of(Scene scene) {
    List<Bar> bars = new ArrayList<>();
    for (Spell spell : scene.spells) {
      int step = scene.number(spell);
      bars.add(
          new Bar(
              FAULTS,
              Symbol.FAULT,
              spell.from(),
              ended(scene, spell.last()),
              caption(step, Type.LABEL.fit(spell.clause(), 2 * MAX_LABEL)),
              step,
              false));
    }
    scene.excerpt.operations.stream()
        .filter(call -> !scene.history.hasMessages() || !call.f().equals(Event.RELEASE))
        .forEach(call -> bars.add(of(scene, call)));
    for (Tenure tenure : scene.tenures) {
      int grant = tenure.hold().grant();
      int lane = scene.excerpt.lane(grant);
      long token = scene.history.token(grant);
      String label = "holds" + (token == History.ABSENT ? "" : ", token " + token);
      int step = scene.number(grant);
      bars.add(
          new Bar(
              lane,
              Symbol.HOLD,
              tenure.from(),
              ended(scene, tenure.until()),
              label,
              step,
              scene.proof.blames(tenure.hold())));
      Tenure.Lease lease = tenure.lease();
      if (lease != null) {
        boolean lapsed = tenure.lapse().isPresent();
        // What is left of a lease after its release says nothing.
        Moment until = lapsed ? lease.until() : tenure.until();
        bars.add(
            new Bar(
                lane,
                Symbol.LEASE,
                lease.from(),
                ended(scene, until),
                lapsed ? tenure.lapseLabel() : "",
                step,
                false));
      }
    }
    bars.sort(Comparator.comparingInt(Bar::tier));
    return bars;
  }

  private static Bar of(Scene scene, Operation call) {
    History history = scene.history;
    boolean instant = call.outcome() == Operation.Outcome.OPEN && call.f().equals(Event.RELEASE);
    Symbol symbol =
        switch (call.outcome()) {
          case OK -> Symbol.OPERATION;
          case FAIL -> Sentences.isRefused(history, call) ? Symbol.REFUSED : Symbol.FAILED;
          default -> instant ? Symbol.OPERATION : Symbol.UNSURE;
        };
    String given = scene.proof.labels.get(call.invoke());
    String label = given == null ? Sentences.label(history, call) : Words.value(given);
    label = Type.LABEL.fit(label, MAX_LABEL);
    if (symbol == Symbol.FAILED || symbol == Symbol.REFUSED) {
      label += ": " + symbol.css();
    } else if (call.outcome() == Operation.Outcome.OPEN && !instant) {
      label += ": unanswered";
    }
    int step = scene.number(scene.excerpt.shows(call.invoke()) ? call.invoke() : call.end());
    Moment from = scene.chronicle.of(call.invoke());
    // A call that a crash cut off may still take effect, but a process that is down waits no more.
    boolean endless =
        symbol == Symbol.UNSURE
            && !(call.outcome() == Operation.Outcome.CRASHED && history.hasMessages());
    Moment until = endless ? null : instant ? from : scene.chronicle.of(call.end());
    boolean culprit =
        scene.proof.overlap == null
            && (scene.isCulprit(call.invoke()) || scene.isCulprit(call.end()));
    return new Bar(
        scene.excerpt.lane(call.invoke()),
        call.invoke() == scene.proof.stuck ? Symbol.STUCK : symbol,
        from,
        until,
        caption(step, label),
        step,
        culprit);
  }

  private static @Nullable Moment ended(Scene scene, Moment moment) {
    return moment.equals(scene.chronicle.end()) ? null : moment;
  }

  private static String caption(int step, String text) {
    return (step == 0 ? "" : step + ". ") + text;
  }

  /** In a lane, operations lie above holds, and holds above leases. */
  int tier() {
    return symbol == Symbol.LEASE ? 2 : symbol == Symbol.HOLD ? 1 : 0;
  }

  Type type() {
    return culprit || symbol == Symbol.REFUSED ? Type.BOLD : Type.LABEL;
  }

  /** The width in which its label fits. */
  double room() {
    return label.isEmpty() ? 0 : type().width(label) + 12;
  }
}
