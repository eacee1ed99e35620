package dev.beforehand.checker.leases;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import java.util.Optional;

/** The service's share of exclusion: it never promises one lock to two clients at once. */
public final class SingleGrant extends BuiltInProperty {
  public SingleGrant() {
    super("single-grant", "A lock service never grants a lock twice within a lease");
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    return LeaseOverlap.judge(
        analysis,
        overlap ->
            overlap.first().isPromised() && overlap.second().isPromised()
                ? Optional.of(overlap.second().hold())
                : Optional.empty(),
        overlap ->
            new Violation(name(), summary(history, overlap), overlap.witness(history, null)));
  }

  private static String summary(History history, LeaseOverlap overlap) {
    String first = Phrases.who(history, overlap.first().hold().grant());
    String second = Phrases.who(history, overlap.second().hold().grant());
    String twice = "the service granted " + overlap.lock().name() + " twice: ";
    boolean firstIsVoid = overlap.first().status() == LeaseSegment.LeaseStatus.GRANTED_AFTER_EXPIRY;
    if (firstIsVoid || overlap.second().status() == LeaseSegment.LeaseStatus.GRANTED_AFTER_EXPIRY) {
      return twice
          + "to %s, and also to %s, whose lease it had already ended while it waited"
              .formatted(firstIsVoid ? second : first, firstIsVoid ? first : second);
    }
    String why =
        overlap.first().expiry() == LeaseSegment.NEVER
            ? "had not released it"
            : "had %s of its lease left"
                .formatted(Durations.format(overlap.first().expiry() - overlap.second().from()));
    return twice + "%s held it while %s still %s".formatted(second, first, why);
  }
}
