package dev.beforehand.checker.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.ModelInference;
import dev.beforehand.checker.linear.search.BudgetGuard;
import dev.beforehand.checker.linear.search.KeyPartition;
import dev.beforehand.checker.linear.search.ViolationExplainer;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.RealTimeOrder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The property that the operations fit a {@link Model} in some order that respects real time. Each
 * key is checked by itself, and several at once. Immutable.
 *
 * <pre>{@code
 * Property property = new Linearizable().model(Models.named("cas-register"));
 * Result result = Checker.check(new Analysis(history), List.of(property));
 * }</pre>
 */
public final class Linearizable implements Property {
  public static final String NAME = "linearizable";

  private static final int WIDTH = 32;
  // Every key gets this many rounds before any gets more, so that a hard one hides no violation.
  private static final int FIRST_ROUNDS = 3;

  private final @Nullable Model<?, ?> model;
  private final @Nullable Object initial;
  private final Budget budget;
  private final int width;

  /** The property for the built-in model that a history's operations name. */
  public Linearizable() {
    this(null, null, Budget.standard(), WIDTH);
  }

  private Linearizable(
      @Nullable Model<?, ?> model, @Nullable Object initial, Budget budget, int width) {
    this.model = model;
    this.initial = initial;
    this.budget = budget;
    this.width = width;
  }

  /** With this model, whatever the operations name. */
  public Linearizable model(Model<?, ?> chosen) {
    return new Linearizable(chosen, initial, budget, width);
  }

  /** With this first value for the model that the operations name. */
  public Linearizable initial(@Nullable Object value) {
    return new Linearizable(model, value, budget, width);
  }

  public Linearizable budget(Budget limits) {
    return new Linearizable(model, initial, limits, width);
  }

  /** With a search so narrow that even a small history makes it go back. */
  Linearizable narrow() {
    return new Linearizable(model, initial, budget, 1);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "The operations fit the model in some order that respects real time";
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return model != null || ModelInference.applies(analysis);
  }

  @Override
  public Finding check(Analysis analysis) {
    if (analysis.operations().isEmpty()) {
      return Finding.unknown("the history has no operations");
    }
    Model<?, ?> chosen = modelFor(analysis);
    if (chosen instanceof BuiltInModel) {
      ModelInference.requirePlainValues(analysis);
    }
    Finding finding = guarded(analysis, chosen);
    if (finding.verdict() == Verdict.UNKNOWN) {
      return finding;
    }
    String remark = "model " + chosen.name() + (model == null ? ", going by the operations" : "");
    return new Finding(finding.verdict(), finding.violations(), finding.count(), remark);
  }

  /**
   * The model that was given, or else the one that the history's operations name.
   *
   * @throws InputException if they name none, or could mean several
   */
  public Model<?, ?> modelFor(Analysis analysis) {
    return model != null ? model : ModelInference.model(analysis, initial);
  }

  private Finding guarded(Analysis analysis, Model<?, ?> chosen) {
    try {
      return check(analysis, chosen);
    } catch (RuntimeException e) {
      if (e instanceof InputException || chosen instanceof BuiltInModel) {
        throw e;
      }
      InputException blamed = new InputException("model " + chosen.name() + " threw " + e);
      blamed.initCause(e);
      throw blamed;
    }
  }

  private <S, A> Finding check(Analysis analysis, Model<S, A> chosen) {
    CallReader calls = new CallReader(analysis.history());
    Map<@Nullable String, KeyPartition<S, A>> byKey = new LinkedHashMap<>();
    boolean anyOk = false;
    for (Operation operation : analysis.operations()) {
      anyOk |= operation.isOk();
      byKey
          .computeIfAbsent(operation.key(), key -> new KeyPartition<>(chosen, key))
          .add(operation, calls.action(chosen, operation));
    }
    if (!anyOk) {
      return Finding.unknown("no operation succeeded, so the history shows nothing");
    }
    if (analysis.realTime().isEmpty()) {
      return Finding.unknown(
          "the history has no real-time order; give each operation a \"time\" or an \"index\"");
    }
    RealTimeOrder time = analysis.realTime().get();
    List<KeyPartition<S, A>> partitions = List.copyOf(byKey.values());
    BudgetGuard guard = new BudgetGuard(budget, partitions.size());
    partitions.parallelStream()
        .forEach(
            partition -> {
              partition.prepare(calls.history, time, guard, width);
              partition.check(FIRST_ROUNDS);
            });
    for (int rounds = FIRST_ROUNDS + 1; isOpen(partitions); rounds++) {
      int most = rounds;
      partitions.parallelStream().forEach(partition -> partition.check(most));
    }
    return finding(analysis, partitions, calls, time);
  }

  private static boolean isOpen(List<? extends KeyPartition<?, ?>> partitions) {
    return partitions.stream().allMatch(partition -> partition.stuckPoint() == null)
        && partitions.stream()
            .anyMatch(partition -> !partition.isDecided() && partition.limit() == null);
  }

  private static <S, A> Finding finding(
      Analysis analysis,
      List<KeyPartition<S, A>> partitions,
      CallReader calls,
      RealTimeOrder time) {
    FindingBuilder tally = new FindingBuilder();
    partitions.stream()
        .filter(partition -> partition.stuckPoint() != null)
        .sorted(Comparator.comparingLong(partition -> time.at(partition.blockedOperation().end())))
        .forEach(
            partition ->
                tally.violation(
                    () -> new ViolationExplainer<>(partition, calls, time).violation(NAME)));
    if (tally.isViolated() && analysis.mayLackEvents()) {
      return Finding.unknown(
          "the history was cut short, and the lost part may explain why "
              + tally.build().violations().get(0).summary());
    }
    partitions.stream()
        .filter(partition -> partition.limit() != null)
        .findFirst()
        .ifPresent(partition -> tally.doubt(howFar(partition, partitions, calls.history)));
    return tally.build();
  }

  private static String howFar(
      KeyPartition<?, ?> stopped, List<? extends KeyPartition<?, ?>> partitions, History history) {
    Operation obstacle = stopped.blockedOperation();
    return String.format(
        Locale.ROOT,
        "the search reached %s: %,d of the %,d operations that succeeded fit model %s, and it had"
            + " found no place yet for %s's %s%s at %s",
        stopped.limit(),
        partitions.stream().mapToLong(KeyPartition::progress).sum(),
        partitions.stream().mapToLong(partition -> partition.indexed().levels()).sum(),
        stopped.model.name(),
        Phrases.who(history, obstacle.invoke()),
        obstacle.f(),
        stopped.key == null ? "" : " on key " + ValueLabels.clip(stopped.key),
        history.location(obstacle.end()));
  }
}
