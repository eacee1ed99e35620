package dev.beforehand.checker.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.ModelInference;
import dev.beforehand.checker.linear.search.PerKeySearch;
import dev.beforehand.histories.InputException;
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

  // How many configurations the search carries until it is stuck.
  private static final int WIDTH = 32;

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
  public boolean isSafety() {
    return true;
  }

  @Override
  public boolean appliesTo(Analysis analysis) {
    return model != null || ModelInference.applies(analysis);
  }

  @Override
  public Finding check(Analysis analysis) {
    if (analysis.operations().isEmpty()) {
      return Finding.untested("the history has no operations");
    }
    Model<?, ?> chosen = modelFor(analysis);
    if (chosen instanceof BuiltInModel) {
      ModelInference.requirePlainValues(analysis);
    }
    Finding finding = search(analysis, chosen);
    if (finding.verdict() == Verdict.UNKNOWN) {
      return finding;
    }
    String remark = "model " + chosen.name() + (model == null ? ", going by the operations" : "");
    return new Finding(
        finding.verdict(), finding.violations(), finding.count(), remark, finding.kind());
  }

  /**
   * The model that was given, or else the one that the history's operations name.
   *
   * @throws InputException if they name none, or could mean several
   */
  public Model<?, ?> modelFor(Analysis analysis) {
    return model != null ? model : ModelInference.model(analysis, initial);
  }

  private Finding search(Analysis analysis, Model<?, ?> chosen) {
    try {
      return PerKeySearch.check(analysis, chosen, budget, width);
    } catch (RuntimeException e) {
      if (e instanceof InputException || chosen instanceof BuiltInModel) {
        throw e;
      }
      InputException blamed = new InputException("model " + chosen.name() + " threw " + e);
      blamed.initCause(e);
      throw blamed;
    }
  }
}
