package dev.beforehand.checker;

import dev.beforehand.histories.Durations;
import dev.beforehand.histories.History;
import java.util.Optional;

/** The service's share of exclusion: it never promises one lock to two clients at once. */
final class SingleGrant implements Property {
  @Override
  public String name() {
    return "single-grant";
  }

  @Override
  public String description() {
    return "A lock service never grants a lock twice within a lease";
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    return Clash.judge(
        analysis,
        clash ->
            clash.first().isPromised() && clash.second().isPromised()
                ? Optional.of(clash.second().hold())
                : Optional.empty(),
        clash -> new Violation(name(), summary(history, clash), clash.witness(history)));
  }

  private static String summary(History history, Clash clash) {
    String first = Phrases.who(history, clash.first().hold().grant());
    String second = Phrases.who(history, clash.second().hold().grant());
    String twice = "the service granted " + clash.lock().name() + " twice: ";
    boolean firstIsVoid = clash.first().standing() == Stretch.Standing.VOID;
    if (firstIsVoid || clash.second().standing() == Stretch.Standing.VOID) {
      return twice
          + "to %s, and also to %s, whose lease it had already ended while it waited"
              .formatted(firstIsVoid ? second : first, firstIsVoid ? first : second);
    }
    String why =
        clash.first().edge() == Stretch.NEVER
            ? "had not released it"
            : "had %s of its lease left"
                .formatted(Durations.format(clash.first().edge() - clash.second().from()));
    return twice + "%s held it while %s still %s".formatted(second, first, why);
  }
}
