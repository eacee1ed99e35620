package dev.beforehand.reports;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.List;
import java.util.stream.Collectors;

/** A story as it is told, on a page and as text alike. */
final class Account {
  private static final int MAX_NAMED_FAULTS = 2;
  private static final String NO_FAULT = "in a run with no fault";

  final Story story;
  final Setting setting;
  final Chronicle chronicle;
  final List<Spell> spells;

  /** The first few violations of the story's property. */
  final List<Violation> violations;

  /** How many there are in all. */
  final long count;

  /** The scene of the first violation, or of a history that has none. */
  final Scene first;

  Account(Story story) {
    this.story = story;
    setting = story.setting();
    chronicle = new Chronicle(story.result().analysis());
    spells = Spell.of(chronicle);
    Finding finding = story.result().findings().get(story.property());
    violations = finding == null ? List.of() : finding.violations();
    count = finding == null ? 0 : finding.count();
    first = new Scene(chronicle, spells, violations.isEmpty() ? null : violations.get(0));
  }

  Verdict verdict() {
    String property = story.property();
    return property == null ? story.result().verdict() : story.result().verdict(property);
  }

  /** The first half of the sentence that sums the story up: what went wrong, and to whom. */
  String headline() {
    String property = story.property();
    if (property == null) {
      return overall();
    }
    Finding finding = story.result().findings().get(property);
    String why =
        finding == null || finding.summary().isEmpty()
            ? ""
            : ": " + Words.clause(finding.summary());
    if (property.equals(Checker.HANDLERS)) {
      return "The protocol's own code failed" + why;
    }
    return Words.capital(noun(property))
        + (verdict() == Verdict.HOLDS ? " holds in this history" : " is " + verdict())
        + why;
  }

  private static String noun(String property) {
    return property.equals("linearizable") ? "linearizability" : Words.name(property);
  }

  private String overall() {
    Coverage coverage = setting.coverage();
    if (verdict() == Verdict.VIOLATED) {
      return "This history has a violation";
    }
    if (coverage != null) {
      return "No violation was found"
          + (coverage.runs() > 0 ? " in " + Words.count(coverage.runs(), "run") : "");
    }
    return verdict() == Verdict.HOLDS
        ? "Every property that was judged holds in this history"
        : "This history is undecided";
  }

  /** The rest of that sentence: the fault, and the assumption that it broke. */
  String circumstances() {
    if (violations.isEmpty()) {
      return "";
    }
    List<String> assumptions = setting.assumptions().stream().map(Words::clause).toList();
    String faults = faults();
    if (assumptions.isEmpty()) {
      return faults;
    }
    String joint =
        faults.equals(NO_FAULT)
            ? "; the protocol merely"
            : (faults.isEmpty() ? "" : ", ") + "though the protocol";
    return faults + joint + " assumes that " + String.join(", and that ", assumptions);
  }

  /** How the page's heading is coloured. A search's own verdict is not that of its sample. */
  String tone() {
    return switch (verdict()) {
      case VIOLATED -> "bad";
      case HOLDS -> setting.coverage() == null ? "good" : "";
      case UNKNOWN -> "";
    };
  }

  String size() {
    History history = chronicle.history;
    return String.join(
        ", ",
        Words.count(history.processes().size(), "process"),
        Words.count(history.size(), "event"),
        Words.count(spells.size(), "recorded fault"));
  }

  /** The whole sentence. */
  String sentence() {
    return Words.sentence(headline() + (circumstances().isEmpty() ? "" : ", " + circumstances()));
  }

  private String faults() {
    List<Spell> suspects = first.suspects;
    if (suspects.size() == 1 && isToldByHeadline(suspects.get(0).fault())) {
      return "";
    }
    if (suspects.size() == 1 && isHalfToldByHeadline(suspects.get(0).fault())) {
      return "and later restarted";
    }
    if (suspects.size() > MAX_NAMED_FAULTS) {
      List<String> kinds =
          suspects.stream().map(spell -> Words.name(spell.fault().kind())).distinct().toList();
      return "after %s (%s), among them that %s"
          .formatted(
              Words.count(suspects.size(), "fault"),
              Words.list(kinds),
              first.primeSuspect().orElseThrow().clause());
    }
    List<String> clauses =
        suspects.isEmpty()
            ? first.flights.stream()
                .filter(flight -> flight.fate().isFault())
                .limit(MAX_NAMED_FAULTS)
                .map(this::clause)
                .toList()
            : suspects.stream().map(Account::clause).toList();
    if (!clauses.isEmpty()) {
      boolean twice = clauses.size() == 2 && clauses.get(0).equals(clauses.get(1));
      return "in a run where "
          + (twice ? clauses.get(0) + ", twice" : String.join(", and ", clauses));
    }
    // Only our own runtimes record every fault.
    boolean none = spells.isEmpty() && setting.expectation() != Expectation.UNSTATED;
    return none ? NO_FAULT : "";
  }

  /** The reason for a wait already tells of the crash or the message to blame. */
  private boolean isToldByHeadline(AppliedFault fault) {
    List<Witness.Wait> waits = first.proof.waits;
    return (!waits.isEmpty()
            && fault.equals(waits.get(0).fault())
            && (fault.message() != null || fault.kind().equals("crash")))
        || (!fault.detail().isBlank() && violations.get(0).summary().contains(fault.detail()));
  }

  /** The reason for a wait tells of a crash, but not that the process came back. */
  private boolean isHalfToldByHeadline(AppliedFault fault) {
    List<Witness.Wait> waits = first.proof.waits;
    return fault.kind().equals("restart")
        && !waits.isEmpty()
        && fault.equals(waits.get(0).fault())
        && waits.get(0).reason().contains(" crashed");
  }

  /** What the story's property asks for, as a sentence, or nothing if it is not built in. */
  String rule() {
    if (Checker.HANDLERS.equals(story.property())) {
      return "No handler throws or misuses the API. One did, and the run stopped at this step.";
    }
    return Checker.builtIn().stream()
        .filter(property -> property.name().equals(story.property()))
        .map(property -> Words.sentence(property.description()))
        .collect(Collectors.joining());
  }

  private static String clause(Spell spell) {
    String kind = Words.name(spell.fault().kind());
    return spell.clause() + (spell.clause().contains(kind) ? "" : " (" + kind + ")");
  }

  private String clause(Flight flight) {
    History history = chronicle.history;
    String target = flight.target() == null ? "anyone" : Words.process(flight.target());
    return Sentences.who(history, flight.send())
        + "'s "
        + Sentences.message(history, flight.send())
        + switch (flight.fate()) {
          case DUPLICATE -> " reached " + target + " twice";
          case OVERTAKEN -> " was overtaken on the way to " + target;
          default -> " never reached " + target;
        };
  }

  /** Whether the protocol had foretold this, as a sentence, or nothing. */
  String expectation() {
    if (violations.isEmpty()) {
      return "";
    }
    return switch (setting.expectation()) {
      case PROMISED -> "A surprise: the protocol promises not to fail like this.";
      case NOT_PROMISED ->
          "Expected: the protocol makes no such promise"
              + (spells.isEmpty() ? "." : " under this fault.");
      case UNSTATED -> "";
    };
  }

  /** How many violations follow the first, as a sentence, or nothing. */
  String others() {
    return count < 2
        ? ""
        : "This history has %s of %s."
            .formatted(Words.count(count, "violation"), noun(violations.get(0).property()));
  }
}
