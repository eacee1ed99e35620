package dev.beforehand.checker.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.ModelInference;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.checker.linear.search.InferredRegisterReview;
import dev.beforehand.checker.linear.search.PerKeySearch;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.Permits;
import java.util.Objects;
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
  public static final String NAME = LinearizabilityWitness.PROPERTY;

  // How many configurations the search carries until it is stuck.
  private static final int WIDTH = 32;

  private final @Nullable Model<?, ?> model;
  private final CheckOptions options;
  private final int width;

  /** The property for the built-in model that a history's operations name. */
  public Linearizable() {
    this(null, CheckOptions.NONE, WIDTH);
  }

  private Linearizable(@Nullable Model<?, ?> model, CheckOptions options, int width) {
    this.model = model;
    this.options = options;
    this.width = width;
  }

  /** With this model, whatever the operations name. */
  public Linearizable model(Model<?, ?> chosen) {
    return new Linearizable(chosen, options, width);
  }

  /** With this first value for the model that the operations name. */
  public Linearizable initial(@Nullable Object value) {
    return new Linearizable(model, options.withInitial(value), width);
  }

  public Linearizable budget(Budget limits) {
    return new Linearizable(
        model, options.withTimeLimit(limits.time()).withMemoryLimit(limits.bytes()), width);
  }

  /** What this was told, as the options that a saved history carries. */
  public CheckOptions options() {
    if (model instanceof BuiltInModel<?, ?> builtIn) {
      return options.withModel(builtIn.name()).withInitial(builtIn.firstValue());
    }
    return model == null ? options : options.withModel(model.getClass().getName());
  }

  /** Whether neither this nor the history's options name a model. */
  public boolean guessesModel(History history) {
    return model == null && history.options().model() == null;
  }

  /** With a search so narrow that even a small history makes it go back. */
  Linearizable narrow() {
    return new Linearizable(model, options, 1);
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
    return !guessesModel(analysis.history())
        || (ModelInference.applies(analysis) && !hasModesOrPermits(analysis));
  }

  private static boolean hasModesOrPermits(Analysis analysis) {
    Permits permits = analysis.history().permits();
    return analysis.operations().stream()
        .anyMatch(
            call ->
                call.f().equals(Event.ACQUIRE)
                    && (call.mode(analysis.history()) == LockMode.SHARED
                        || permits.ofLock(call.key()) > 1));
  }

  /**
   * @hidden
   */
  @Override
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  public boolean readsMessages(boolean timed) {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    if (analysis.operations().isEmpty()) {
      return Finding.untested("the history has no operations");
    }
    CheckOptions all = analysis.history().options().overriddenBy(options);
    String named = all.model();
    if (model == null
        && named != null
        && Models.names().stream().noneMatch(named::equalsIgnoreCase)) {
      return Finding.unknown(
          "the history was judged by model "
              + named
              + ", which is not built in; give --model and --classpath");
    }
    Model<?, ?> chosen = modelFor(analysis);
    if (chosen instanceof BuiltInModel<?, ?> mutex
        && mutex.isLock()
        && hasModesOrPermits(analysis)) {
      return Finding.unknown(
          "model %s knows neither a shared mode nor permits; exclusion judges such a lock"
              .formatted(chosen.name()));
    }
    if (chosen instanceof BuiltInModel) {
      ModelInference.requirePlainValues(analysis);
    }
    Budget standard = Budget.standard();
    Budget budget =
        new Budget(
            Objects.requireNonNullElse(all.timeLimit(), standard.time()),
            Objects.requireNonNullElse(all.memoryLimit(), standard.bytes()));
    Finding finding = search(analysis, chosen, budget);
    boolean guessed = guessesModel(analysis.history());
    if (guessed
        && finding.verdict() == Verdict.VIOLATED
        && chosen instanceof BuiltInModel<?, ?> builtIn
        && !builtIn.isLock()) {
      finding =
          new InferredRegisterReview(analysis, builtIn, budget, width)
              .review(finding, all.hasInitial());
    }
    if (finding.verdict() == Verdict.UNKNOWN) {
      return finding;
    }
    String remark = "model " + chosen.name() + (guessed ? ", going by the operations" : "");
    return new Finding(
        finding.verdict(), finding.violations(), finding.count(), remark, finding.kind());
  }

  /**
   * The model that was given, or else the one that the history's operations name.
   *
   * @throws InputException if they name none, or could mean several
   */
  public Model<?, ?> modelFor(Analysis analysis) {
    CheckOptions all = analysis.history().options().overriddenBy(options);
    String named = all.model();
    return model != null
        ? model
        : named != null
            ? Models.named(named, all.initial())
            : ModelInference.model(analysis, all.initial());
  }

  private Finding search(Analysis analysis, Model<?, ?> chosen, Budget budget) {
    try {
      return PerKeySearch.check(analysis, analysis.operations(), chosen, budget, width);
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
