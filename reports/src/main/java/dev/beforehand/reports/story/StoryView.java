package dev.beforehand.reports.story;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.text.Wording;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a {@link Story} for HTML and text alike: its headline, the faults that may have caused
 * it, and the view of its first violation.
 */
public final class StoryView {
  private static final int MAX_NAMED_FAULTS = 2;

  public final Story story;
  public final RunDescription description;
  public final DisplayOrder order;
  public final List<FaultSpan> faults;

  /** The first few violations of the story's property. */
  public final List<Violation> violations;

  private final @Nullable Finding finding;

  /** How many there are in all. */
  public final long count;

  /** The view of the first violation, or of a history that has none. */
  public final ViolationView mainView;

  public StoryView(Story story) {
    this.story = story;
    description = story.description();
    order = new DisplayOrder(story.result().analysis());
    faults = FaultSpan.of(order);
    finding = story.result().findings().get(story.property());
    violations = finding == null ? List.of() : finding.violations();
    count = finding == null ? 0 : finding.count();
    mainView = new ViolationView(order, faults, violations.isEmpty() ? null : violations.get(0));
  }

  /** The view of each of the {@link #violations}, or only the main view if there are none. */
  public List<ViolationView> views() {
    return Stream.concat(
            Stream.of(mainView),
            violations.stream()
                .skip(1)
                .map(violation -> new ViolationView(order, faults, violation)))
        .toList();
  }

  /** Whether there is no story to tell, but only a log with messages that is too long to draw. */
  public boolean isOnlyForBrowsing() {
    return story.property() == null
        && description.coverage() == null
        && order.history.hasMessages()
        && !mainView.excerpt.isWhole();
  }

  Verdict verdict() {
    String property = story.property();
    return property == null ? story.result().verdict() : story.result().verdict(property);
  }

  /** The first half of the sentence that sums the story up: what went wrong, and to whom. */
  public String headline() {
    String property = story.property();
    if (property == null) {
      return overall();
    }
    String summary = finding == null ? "" : finding.summary();
    String why = summary.isEmpty() ? "" : ": " + Wording.clause(summary);
    if (property.equals(Checker.HANDLERS)) {
      return "The protocol's own code failed" + why;
    }
    return Wording.capital(noun(property))
        + (verdict() == Verdict.HOLDS ? " holds in this history" : " is " + verdict())
        + why;
  }

  private static String noun(String property) {
    return property.equals(Checker.LINEARIZABLE.name())
        ? "linearizability"
        : Wording.name(property);
  }

  private String overall() {
    SearchCoverage coverage = description.coverage();
    if (verdict() == Verdict.VIOLATED) {
      return "This history has a violation";
    }
    if (coverage != null) {
      return "No violation was found"
          + (coverage.runs() > 0 ? " in " + TextFormat.count(coverage.runs(), "run") : "");
    }
    return verdict() == Verdict.HOLDS
        ? "Every property that was judged holds in this history"
        : "This history is undecided";
  }

  /** The rest of that sentence: the fault, and the assumption that it broke. */
  public String circumstances() {
    if (violations.isEmpty()) {
      return "";
    }
    List<String> assumptions = description.assumptions().stream().map(Wording::clause).toList();
    String assumes = " assumes that " + String.join(", and that ", assumptions);
    String cause = faultsClause();
    // Only our own runtimes record every fault, and only they state an expectation.
    if (cause.isEmpty() && faults.isEmpty() && description.expectation() != Expectation.UNSTATED) {
      return (description.facts().containsKey(RunDescription.RETIMED)
              ? "in a run where some messages were slow"
              : "in a run with no fault")
          + (assumptions.isEmpty() ? "" : "; the protocol merely" + assumes);
    }
    String joint = cause.isEmpty() ? "" : ", ";
    return assumptions.isEmpty() ? cause : cause + joint + "though the protocol" + assumes;
  }

  /** How the page's heading is coloured. A search's own verdict is not that of its sample. */
  public String headerClass() {
    return switch (verdict()) {
      case VIOLATED -> "bad";
      case HOLDS -> description.coverage() == null ? "good" : "";
      case UNKNOWN -> "";
    };
  }

  public String size() {
    History history = order.history;
    return String.join(
        ", ",
        TextFormat.count(history.processes().size(), "process"),
        TextFormat.count(history.size(), "event"),
        TextFormat.count(faults.size(), "recorded fault"));
  }

  /** For a clock that was tested by itself, its run in one line; otherwise nothing. */
  public String inShort() {
    return StepsInShort.of(order.history, violations);
  }

  /** The whole sentence. */
  public String sentence() {
    return Wording.sentence(headline() + (circumstances().isEmpty() ? "" : ", " + circumstances()));
  }

  private String faultsClause() {
    List<FaultSpan> causes = mainView.possibleCauses;
    if ((causes.size() == 1 && isNamedInHeadline(causes.get(0).fault()))
        || causes.stream().map(FaultSpan::fault).anyMatch(this::endsHeadline)) {
      return "";
    }
    if (causes.size() == 1 && isRestartOfCrashInHeadline(causes.get(0).fault())) {
      return "and later restarted";
    }
    if (causes.size() > MAX_NAMED_FAULTS) {
      List<String> kinds =
          causes.stream().map(span -> Wording.name(span.fault().kind())).distinct().toList();
      String likeliest = mainView.likeliestCause().orElseThrow().clause();
      String many = TextFormat.count(causes.size(), "fault");
      return "after %s (%s), among them that %s".formatted(many, Wording.list(kinds), likeliest);
    }
    List<String> clauses =
        causes.isEmpty()
            ? mainView.messages.stream()
                .filter(trace -> trace.fate().isFault())
                .limit(MAX_NAMED_FAULTS)
                .map(this::clause)
                .toList()
            : causes.stream().map(StoryView::clause).toList();
    boolean twice = clauses.size() == 2 && clauses.get(0).equals(clauses.get(1));
    String all = twice ? clauses.get(0) + ", twice" : String.join(", and ", clauses);
    return clauses.isEmpty()
        ? ""
        : (all.startsWith("in ") ? "in a run where, " : "in a run where ") + all;
  }

  /** Whether the violation's summary already tells of the fault, as a wait's or a session's end. */
  private boolean isNamedInHeadline(AppliedFault fault) {
    if (violations.get(0).witness() instanceof Witness.Overlap overlap) {
      return fault.equals(overlap.sessionFault());
    }
    return blamedFor(fault).isPresent() && (fault.message() != null || fault.isCrash());
  }

  /** A property that has only events to show may end its summary with the fault that it blames. */
  private boolean endsHeadline(AppliedFault fault) {
    Violation first = violations.get(0);
    return first.witness() instanceof Witness.Events
        && !fault.detail().isEmpty()
        && first.summary().endsWith(fault.detail());
  }

  /** The reason for a wait tells of a crash, but not that the process came back. */
  private boolean isRestartOfCrashInHeadline(AppliedFault fault) {
    return fault.isRestart() && blamedFor(fault).equals(Optional.of(Witness.WaitKind.CRASH));
  }

  /** The kind of the wait that the headline is about, if it blames this fault. */
  private Optional<Witness.WaitKind> blamedFor(AppliedFault fault) {
    return mainView.explanation.waits.stream()
        .findFirst()
        .filter(wait -> fault.equals(wait.fault()))
        .map(Witness.Wait::kind);
  }

  /** What the story's property asks for, as a sentence, or nothing if it is not built in. */
  public String rule() {
    if (Checker.HANDLERS.equals(story.property())) {
      return "No handler throws or misuses the API. One did, and the run stopped at this step.";
    }
    if (HistoryOrigin.of(order.history).trace()) {
      return "If a happened before b, b does not have the earlier time.";
    }
    Witness.Overlap overlap = mainView.explanation.overlap;
    if (overlap != null && Checker.EXCLUSION.name().equals(story.property())) {
      if (overlap.holds().size() > 2) {
        return "A lock never has more holders than permits.";
      }
      if (overlap.first().shared() || overlap.second().shared()) {
        return "Nobody else holds a lock while one process holds it exclusively.";
      }
    }
    return Checker.builtIn().stream()
        .filter(property -> property.name().equals(story.property()))
        .map(property -> Wording.sentence(property.description()))
        .collect(Collectors.joining());
  }

  /** Whether the violation is of something that only the user's code or a run can judge. */
  public boolean isBeyondBuiltInProperties() {
    return !violations.isEmpty()
        && !Checker.HANDLERS.equals(story.property())
        && Checker.builtIn().stream().noneMatch(any -> any.name().equals(story.property()));
  }

  /** The fault's recorded detail, which is free text, and its kind unless that repeats a word. */
  private static String clause(FaultSpan span) {
    String kind = Wording.name(span.fault().kind());
    return span.clause() + (span.clause().contains(kind) ? "" : " (" + kind + ")");
  }

  private String clause(MessageTrace trace) {
    String target = trace.targetInWords();
    return mainView.sentences.who(trace.send())
        + "'s "
        + mainView.sentences.message(trace.send())
        + switch (trace.fate()) {
          case DUPLICATE -> " reached " + target + " twice";
          case OVERTAKEN -> " was overtaken on the way to " + target;
          default -> " never reached " + target;
        };
  }

  /** Whether the protocol had expected this, as a sentence, or nothing. */
  public String expectation() {
    if (violations.isEmpty()) {
      return "";
    }
    return switch (description.expectation()) {
      case PROMISED -> "A surprise: the protocol promises not to fail like this.";
      case NOT_PROMISED ->
          "Expected: the protocol makes no such promise"
              + (faults.isEmpty() ? "." : " under this fault.");
      case UNSTATED -> "";
    };
  }

  /** How many violations there are, as a sentence. There must be one. */
  public String violationCount() {
    return "This history has %s of %s."
        .formatted(TextFormat.count(count, "violation"), noun(violations.get(0).property()));
  }
}
