package dev.beforehand.reports;

import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One violation, or the liveliest part of a history without one, ready to tell or to draw. */
final class Scene {
  private static final int MAX_SPELLS = 24;
  private static final int MAX_FAULT_STEPS = 8;

  final Chronicle chronicle;
  final History history;
  final Proof proof;
  final Excerpt excerpt;
  final List<Flight> flights;
  final List<Tenure> tenures;

  /** The faults that get a step and a band. */
  final List<Spell> spells;

  /** The faults that the witness blames, or else those that began before it was complete. */
  final List<Spell> suspects;

  final List<Step> steps;
  private final Map<Integer, Step> byEvent = new HashMap<>();
  private final Set<Integer> culprits;

  Scene(Chronicle chronicle, List<Spell> allSpells, @Nullable Violation violation) {
    this.chronicle = chronicle;
    history = chronicle.history;
    proof =
        new Proof(
            chronicle, violation == null ? new Witness.Events(List.of()) : violation.witness());
    culprits = Set.copyOf(proof.culprits);
    Focus focus =
        proof.anchors().isEmpty()
            ? Focus.onHighlight(chronicle)
            : Focus.on(chronicle, proof.anchors());
    suspects = violation == null ? List.of() : suspects(allSpells, focus);
    excerpt = new Excerpt(chronicle, withPrimeSuspect(focus));
    List<Spell> recent =
        new ArrayList<>(
            suspects.subList(Math.max(0, suspects.size() - MAX_SPELLS / 4), suspects.size()));
    primeSuspect().ifPresent(recent::add);
    flights = history.hasMessages() ? Traffic.of(chronicle, excerpt) : List.of();
    tenures = Tenure.of(chronicle, excerpt);
    List<Spell> near =
        allSpells.stream()
            .filter(spell -> excerpt.meets(spell.from(), spell.last()))
            .filter(spell -> !spell.isToldByEvents(history))
            .filter(spell -> recent.contains(spell) || excerpt.touches(spell.from(), spell.last()))
            .toList();
    spells = near.subList(Math.max(0, near.size() - MAX_SPELLS), near.size());
    steps = new Narrator(chronicle, excerpt, flights).tell(proof, spells, tenures);
    steps.forEach(step -> step.events().forEach(event -> byEvent.put(event, step)));
  }

  private List<Spell> suspects(List<Spell> all, Focus focus) {
    AppliedFault blamed = proof.waits.isEmpty() ? null : proof.waits.get(0).fault();
    if (blamed != null) {
      return all.stream().filter(spell -> spell.fault().equals(blamed)).limit(1).toList();
    }
    // A wait lasts to the end, so any fault may have a part in it.
    int last =
        proof.waits.isEmpty()
            ? culprits.stream().mapToInt(chronicle::place).max().orElse(chronicle.size())
            : chronicle.size();
    List<Spell> earlier = all.stream().filter(spell -> spell.from().place() < last).toList();
    // With no messages to carry an old fault's harm along, those of the time are the likeliest.
    int first = focus.anchors().stream().mapToInt(chronicle::place).min().orElse(0);
    List<Spell> during = earlier.stream().filter(spell -> spell.last().place() > first).toList();
    if (!history.hasMessages() && !during.isEmpty()) {
      return during;
    }
    // A loss is recorded when the message would have arrived, which may be after the harm is done.
    return earlier.isEmpty()
        ? all.stream().filter(spell -> spell.fault().kind().equals("loss")).limit(1).toList()
        : earlier;
  }

  /**
   * The suspect that struck the most of the witness's processes. Of equals, it is one that struck
   * the first of them, then a pause, which stops it altogether, then the longest, then the last.
   */
  Optional<Spell> primeSuspect() {
    List<String> names = proof.culprits.stream().map(history::processName).distinct().toList();
    Comparator<Spell> likelihood =
        Comparator.<Spell>comparingLong(spell -> names.stream().filter(spell::struck).count())
            .thenComparing(spell -> names.stream().limit(1).anyMatch(spell::struck))
            .thenComparing(spell -> spell.fault().kind().equals("pause"))
            .thenComparingLong(spell -> spell.last().time() - spell.from().time());
    return suspects.stream().reduce((a, b) -> likelihood.compare(a, b) > 0 ? a : b);
  }

  private Focus withPrimeSuspect(Focus focus) {
    List<Integer> anchors = new ArrayList<>(focus.anchors());
    if (history.hasMessages()) {
      primeSuspect().ifPresent(spell -> anchors.addAll(spell.events(chronicle)));
    }
    return new Focus(anchors, focus.context());
  }

  /** The number of the step that tells the event, or 0. */
  int number(int event) {
    Step step = byEvent.get(event);
    return step == null ? 0 : step.number();
  }

  /** The number of the step that tells the fault, or 0. */
  int number(Spell spell) {
    Step told = Narrator.step(spell);
    return steps.stream()
        .filter(step -> step.numbered(0).equals(told))
        .mapToInt(Step::number)
        .findFirst()
        .orElse(0);
  }

  /** The last few steps at which a fault shows before the violation is complete. */
  List<Integer> faultSteps() {
    int last = steps.stream().filter(this::isCulprit).mapToInt(Step::number).max().orElse(0);
    List<Integer> numbers =
        steps.stream()
            .filter(step -> step.number() <= last)
            .filter(
                step ->
                    step.kind() == Step.Kind.FAULT
                        || !step.faults().isEmpty()
                        || step.events().stream().anyMatch(e -> history.type(e).isCrashOrRestart()))
            .map(Step::number)
            .toList();
    return numbers.subList(Math.max(0, numbers.size() - MAX_FAULT_STEPS), numbers.size());
  }

  @Nullable Step step(int event) {
    return byEvent.get(event);
  }

  /** The text of the step with this number, or nothing. */
  String text(int number) {
    return steps.stream()
        .filter(step -> number > 0 && step.number() == number)
        .map(Step::text)
        .collect(Collectors.joining());
  }

  boolean isCulprit(int event) {
    return culprits.contains(event);
  }

  boolean isCulprit(Step step) {
    return step.kind() == Step.Kind.WAIT || step.events().stream().anyMatch(culprits::contains);
  }

  /** The lanes that a fault struck: all of them, if it names no process, as on a server. */
  List<Integer> lanes(Spell spell) {
    List<Integer> struck =
        spell.fault().targets().stream()
            .map(excerpt.lanes::indexOf)
            .filter(lane -> lane >= 0)
            .distinct()
            .toList();
    boolean general =
        struck.isEmpty() && Collections.disjoint(spell.fault().targets(), history.processes());
    return general ? IntStream.range(0, excerpt.lanes.size()).boxed().toList() : struck;
  }

  /** Whether the step tells of a stale token that was turned away. */
  boolean isRefusal(Step step) {
    return excerpt.operations.stream()
        .anyMatch(call -> Sentences.isRefused(history, call) && step.events().contains(call.end()));
  }

  /** When the step happened, where real time bears on the verdict; otherwise nothing. */
  String time(Step step) {
    return chronicle.hasTimes() && chronicle.analysis.isTimed() && step.number() > 0
        ? chronicle.since(step.moment().time())
        : "";
  }
}
