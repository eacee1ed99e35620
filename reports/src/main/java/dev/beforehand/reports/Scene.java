package dev.beforehand.reports;

import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One violation, or the liveliest part of a history without one, ready to tell or to draw. */
final class Scene {
  private static final int MAX_SPELLS = 24;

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
    suspects = violation == null ? List.of() : suspects(allSpells);
    excerpt = new Excerpt(chronicle, anchors());
    flights = history.hasMessages() ? Traffic.of(chronicle, excerpt) : List.of();
    tenures = Tenure.of(chronicle, excerpt);
    List<Spell> near =
        allSpells.stream()
            .filter(spell -> excerpt.meets(spell.from(), spell.last()))
            .filter(spell -> !spell.isToldByEvents(history))
            .filter(spell -> excerpt.touches(spell.from(), spell.last()))
            .toList();
    spells = near.subList(Math.max(0, near.size() - MAX_SPELLS), near.size());
    steps = new Narrator(chronicle, excerpt, flights).tell(proof, spells, tenures);
    steps.forEach(step -> step.events().forEach(event -> byEvent.put(event, step)));
  }

  private List<Spell> suspects(List<Spell> all) {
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
    // A loss is recorded when the message would have arrived, which may be after the harm is done.
    return earlier.isEmpty()
        ? all.stream().filter(spell -> spell.fault().kind().equals("loss")).limit(1).toList()
        : earlier;
  }

  private List<Integer> anchors() {
    List<Integer> anchors = new ArrayList<>(proof.anchors());
    if (anchors.isEmpty()) {
      return Excerpt.highlights(chronicle);
    }
    if (!suspects.isEmpty() && history.hasMessages()) {
      double place = suspects.get(suspects.size() - 1).from().place();
      anchors.add(chronicle.at(Math.min((int) Math.ceil(place), chronicle.size() - 1)));
    }
    return anchors;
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

  /** The lanes that a fault struck: all of them, if it names none that is shown. */
  List<Integer> lanes(Spell spell) {
    List<Integer> struck =
        spell.fault().targets().stream()
            .map(excerpt.lanes::indexOf)
            .filter(lane -> lane >= 0)
            .distinct()
            .toList();
    return struck.isEmpty() ? IntStream.range(0, excerpt.lanes.size()).boxed().toList() : struck;
  }

  /** When the step happened, where real time bears on the verdict; otherwise nothing. */
  String time(Step step) {
    return chronicle.hasTimes() && chronicle.analysis.isTimed() && step.number() > 0
        ? chronicle.since(step.moment().time())
        : "";
  }
}
