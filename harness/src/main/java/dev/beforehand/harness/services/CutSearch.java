package dev.beforehand.harness.services;

import dev.beforehand.checker.Checker;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.runner.RecordedRun;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.TextFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the cases of an exploration until each has a result that can be trusted. A case that missed
 * its cut or was disturbed is played again, with fewer at once, and a failing one is repeated.
 */
final class CutSearch {
  private static final int RETRIES = 2;
  private static final int REPEATS = 3;

  /**
   * The cases that make the plainest story come first: those of a release, after which the victim
   * has no claim, then those that strike no call, and then those with the briefest fault.
   */
  static final Comparator<CaseResult> PLAINEST_FIRST =
      Comparator.comparing(
          CaseResult::disruption,
          Comparator.comparing(CutSearch::intricacy).thenComparing(CutSearch::severity));

  /**
   * A property that cases of one kind violate.
   *
   * @param kind the phase of a cut, or the state of replication in a failover
   */
  record Symptom(String property, Enum<?> kind) {}

  /** One play of a case, judged. */
  record JudgedCase(CaseRunner.RecordedCase recorded, JudgedRun judged) {
    List<String> violated() {
      return judged.violated();
    }

    /**
     * Whether the play made its cut and came to its end, with no call failing of its own accord.
     */
    boolean isComplete() {
      return recorded.reached()
          && recorded.run().doubt() == null
          && recorded.run().history().ending().state() == Ending.State.SETTLED;
    }

    /** Whether it shows a violation that no slowness of the machine can account for. */
    boolean isBeyondDoubt() {
      return !recorded.dependsOnTiming()
          && violated().stream().anyMatch(name -> !name.equals(Checker.PROGRESS.name()));
    }
  }

  /** A case, the play that stands for it, and any repeats of that. */
  static final class CaseResult {
    JudgedCase play;
    final List<JudgedCase> repeats = new ArrayList<>();

    CaseResult(JudgedCase play) {
      this.play = play;
    }

    Disruption disruption() {
      return play.recorded().disruption();
    }

    List<Symptom> symptoms() {
      Enum<?> kind =
          disruption() instanceof Failover failover ? failover.replication() : disruption().phase();
      return play.violated().stream().map(name -> new Symptom(name, kind)).toList();
    }

    /** How many of the repeats violated a property that the play did. */
    int shown() {
      return (int)
          repeats.stream()
              .filter(repeat -> !Collections.disjoint(repeat.violated(), play.violated()))
              .count();
    }
  }

  /** What the search needs of a runner; see {@link CaseRunner#play}. */
  interface CasePlayer {
    List<CaseRunner.RecordedCase> play(
        List<? extends Disruption> cases,
        int atOnce,
        boolean byShape,
        Header header,
        Runnable onPlayed);
  }

  private final CasePlayer runner;
  private final int atOnce;
  private final PropertySelection properties;
  private final Header header;
  private int disturbed;
  private @Nullable String firstDisturbance;
  private int unconfirmed;

  CutSearch(CasePlayer runner, int atOnce, PropertySelection properties, Header header) {
    this.runner = runner;
    this.atOnce = atOnce;
    this.properties = properties;
    this.header = header;
  }

  private static int intricacy(Disruption disruption) {
    if (disruption instanceof Cut && disruption.phase() == Cut.Phase.RELEASE) {
      return 0;
    }
    return disruption.phase() == Cut.Phase.HOLD || disruption.phase() == Cut.Phase.AFTER_CALL
        ? 1
        : 2;
  }

  private static int severity(Disruption disruption) {
    return disruption instanceof Cut cut ? List.of(Cut.Healing.values()).indexOf(cut.healing()) : 0;
  }

  /** Plays every case, and repeats failing ones until each symptom has one that stands. */
  List<CaseResult> explore(List<? extends Disruption> cases) {
    List<CaseResult> results = settle(cases);
    for (var batch = toRepeat(results); !batch.isEmpty(); batch = toRepeat(results)) {
      List<Disruption> cuts =
          batch.stream()
              .flatMap(result -> Collections.nCopies(REPEATS, result.disruption()).stream())
              .toList();
      Iterator<CaseResult> repeats = settle(cuts).iterator();
      for (CaseResult result : batch) {
        Stream.generate(() -> repeats.next().play)
            .limit(REPEATS)
            .forEachOrdered(result.repeats::add);
        dropIfUnconfirmed(result, result.shown() > 0);
      }
    }
    return results;
  }

  /** Plays one case so many times. */
  CaseResult repeat(Disruption cut, int times) {
    List<JudgedCase> plays = playOften(cut, times);
    // A violation comes first, and then whatever keeps the cut from passing.
    Comparator<JudgedCase> telling =
        Comparator.comparing(JudgedCase::isBeyondDoubt)
            .thenComparing(play -> play.violated().size())
            .thenComparing(play -> !play.isComplete());
    CaseResult result = new CaseResult(Collections.max(plays, telling));
    result.repeats.addAll(plays);
    if (result.shown() == 1 && times > 1 && !result.play.isBeyondDoubt()) {
      // A lone violation is set aside only after as many repeats as a search would give it.
      result.repeats.addAll(playOften(cut, REPEATS));
      dropIfUnconfirmed(result, result.shown() > 1);
    }
    return result;
  }

  private List<JudgedCase> playOften(Disruption cut, int times) {
    return settle(Collections.nCopies(times, cut)).stream().map(result -> result.play).toList();
  }

  /** What the search set aside, as sentences for the report. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    if (disturbed > 0) {
      remarks.add(
          "%s went wrong apart from the fault; if the server or the machine is overloaded, lower casesAtOnce. The first: %s"
              .formatted(TextFormat.count(disturbed, "play"), firstDisturbance));
    }
    if (unconfirmed > 0) {
      remarks.add(
          "%s showed a violation that a slow machine can cause and that no repeat showed, which does not count"
              .formatted(TextFormat.count(unconfirmed, "play")));
    }
    return remarks;
  }

  /**
   * If no repeat ran to its end either, one with a doubt stands, which makes the verdict unknown.
   */
  private void dropIfUnconfirmed(CaseResult result, boolean shownAgain) {
    if (!shownAgain && !result.play.isBeyondDoubt()) {
      result.repeats.stream()
          .filter(repeat -> repeat.violated().isEmpty())
          .filter(repeat -> repeat.isComplete() || repeat.recorded().run().doubt() != null)
          .max(Comparator.comparing(JudgedCase::isComplete))
          .ifPresent(
              clean -> {
                result.play = clean;
                unconfirmed++;
              });
    }
  }

  private static List<CaseResult> toRepeat(List<CaseResult> results) {
    Set<Symptom> covered = new HashSet<>();
    results.stream()
        .filter(result -> !result.repeats.isEmpty())
        .forEach(result -> covered.addAll(result.symptoms()));
    List<CaseResult> batch = new ArrayList<>();
    for (CaseResult result : results.stream().sorted(PLAINEST_FIRST).toList()) {
      if (covered.addAll(result.symptoms())) {
        batch.add(result);
      }
    }
    return batch;
  }

  private List<CaseResult> settle(List<? extends Disruption> cuts) {
    List<CaseResult> results = play(cuts, atOnce, true).stream().map(CaseResult::new).toList();
    for (int retry = 1; retry <= RETRIES; retry++) {
      boolean first = retry == 1;
      // A slow grant may have been a violation that the third client came too late to show.
      List<CaseResult> open =
          results.stream()
              .filter(result -> result.play.violated().isEmpty())
              .filter(
                  result -> !result.play.isComplete() || (first && result.play.recorded().slow()))
              .toList();
      if (!first
          && open.stream().filter(result -> result.play.recorded().run().doubt() != null).count()
              > atOnce) {
        // So many failures are not the machine's doing.
        break;
      }
      Iterator<JudgedCase> again =
          play(
                  open.stream().map(CaseResult::disruption).toList(),
                  Math.max(1, atOnce >> retry),
                  first)
              .iterator();
      for (CaseResult result : open) {
        JudgedCase next = again.next();
        if (next.isComplete() || !next.violated().isEmpty() || !result.play.recorded().reached()) {
          result.play = next;
        }
      }
    }
    return results;
  }

  private List<JudgedCase> play(List<? extends Disruption> cuts, int width, boolean byShape) {
    List<JudgedCase> plays = new ArrayList<>();
    List<CaseRunner.RecordedCase> played;
    try (ProgressLine progress = ProgressLine.counting("case", cuts.size(), null)) {
      played = runner.play(cuts, width, byShape, header, () -> progress.add(1));
    }
    for (CaseRunner.RecordedCase recorded : played) {
      RecordedRun run = recorded.run();
      RunDoubt doubt = run.doubt();
      if (doubt != null && disturbed++ == 0) {
        firstDisturbance = doubt.reason();
      }
      plays.add(
          new JudgedCase(recorded, properties.judge(new Run(run.history(), null, doubt), null)));
    }
    return plays;
  }
}
