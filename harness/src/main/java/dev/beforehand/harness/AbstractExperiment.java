package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.load.PropertyNames;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Workload;
import dev.beforehand.workloads.WorkloadProperties;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings and assertions that all kinds of test share. Each setting changes this object and
 * returns it. No test framework is needed: a failed expectation is an {@link AssertionError}, and a
 * wrong setting an {@link InputException}.
 *
 * @param <E> the kind of experiment
 * @param <R> the kind of its report
 */
public abstract class AbstractExperiment<E extends AbstractExperiment<E, R>, R extends Report> {
  // The names are looked up when the workload is known, since it may bring properties.
  private Supplier<List<Property>> named = List::of;

  /** The user's own properties, by name. */
  protected final Map<String, Property> added = new LinkedHashMap<>();

  /** The kinds of fault that were asked for. */
  protected Set<FaultKind> faults = Set.of();

  /** The first seed. */
  protected long seed = 1;

  /** How many seeds to try, if the user said. */
  protected @Nullable Long runs;

  /** How long to search, if the user said. */
  protected @Nullable Duration maxTime;

  /** The folder for reports, unless none are wanted. */
  protected @Nullable Path out = Path.of(System.getProperty("beforehand.out", "target/beforehand"));

  /** The properties to judge, of the workload or built in, in place of the default ones. */
  public E properties(String... names) {
    List<String> copy = List.of(names);
    named = () -> copy.stream().map(name -> WorkloadProperties.named(workload(), name)).toList();
    return self();
  }

  /** The properties to judge, in place of the default ones. */
  public E properties(List<Property> properties) {
    List<Property> copy = List.copyOf(properties);
    named = () -> copy;
    return self();
  }

  /** A property of your own, to judge beside the others. */
  public E property(Property property) {
    added.put(property.name(), property);
    return self();
  }

  /**
   * The first seed. The default is 1. A seed fixes a simulated run, but only the plan of a real
   * one. The system property {@code beforehand.seed} overrides it.
   */
  public E seed(long first) {
    seed = first;
    return self();
  }

  /** How many seeds to try. */
  public E runs(long count) {
    if (count < 1) {
      throw new InputException("the number of runs must be at least 1");
    }
    runs = count;
    return self();
  }

  /**
   * Tries one seed after another until this time is up, or until any number of {@link #runs} is
   * reached. A run that has begun is finished, and failures are then shrunk. The system property
   * {@code beforehand.maxTime}, such as {@code 10m}, overrides both this and the number of runs.
   */
  public E maxTime(Duration limit) {
    maxTime = limit;
    return self();
  }

  /**
   * The folder for reports, or null for none. The default is the system property {@code
   * beforehand.out}, or else {@code target/beforehand}.
   */
  public E reportTo(@Nullable Path folder) {
    out = folder;
    return self();
  }

  /** Makes the runs and writes their reports, whatever they find. */
  public R run() {
    OutputFolder.requireUsable(out);
    return runFor(List.of());
  }

  /**
   * Makes the runs, and fails with the story of a violation or the reason for a doubt, of these
   * properties or else of any.
   */
  public R assertHolds(String... properties) {
    return check(report -> report.assertHolds(properties), properties);
  }

  /** Like {@link #assertHolds}, but an unknown verdict passes. */
  public R assertNotViolated(String... properties) {
    return check(report -> report.assertNotViolated(properties), properties);
  }

  /** Makes runs until one violates this property, and fails if none does. */
  public R assertViolates(String property) {
    return check(report -> report.assertViolates(property), property);
  }

  /**
   * Makes the runs and writes their reports. If properties are wanted, it judges them, and stops
   * once all of them have failed.
   */
  protected abstract R runFor(List<Property> wanted);

  /** What the clients call. */
  protected abstract Workload<?> workload();

  /** The properties that the user named in place of the default ones. */
  protected List<Property> named() {
    return named.get();
  }

  /** The properties that the user gave, by name. */
  Map<String, Property> given() {
    Map<String, Property> given = new LinkedHashMap<>();
    named().forEach(property -> given.put(property.name(), property));
    given.putAll(added);
    return given;
  }

  private R check(Consumer<Report> assertion, String... properties) {
    Map<String, Property> own = given();
    WorkloadProperties.own(workload()).forEach(any -> own.putIfAbsent(any.name(), any));
    OutputFolder.requireUsable(out);
    R report =
        runFor(
            Stream.of(properties)
                .map(name -> PropertyNames.resolve(name, own.keySet()))
                .distinct()
                .filter(name -> !name.equals(Checker.HANDLERS))
                .map(name -> own.computeIfAbsent(name, Checker::property))
                .toList());
    assertion.accept(report);
    return report;
  }

  @SuppressWarnings("unchecked") // Each subclass gives itself as E.
  E self() {
    return (E) this;
  }
}
