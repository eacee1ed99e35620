package dev.beforehand.harness.search;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.run.Run;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.workloads.WorkloadProperties;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The properties that the runs of a test are judged for, in every kind of test.
 *
 * @param all in the order of a report
 * @param optional the names of those that are judged only in a run that they {@linkplain
 *     Property#appliesTo apply to}
 */
public record PropertySelection(List<Property> all, Set<String> optional) {

  /** These properties, in every run. Of two with one name, the later counts. */
  public static PropertySelection of(Collection<Property> properties) {
    return new PropertySelection(List.of(), Set.of()).with(properties);
  }

  /**
   * What a workload is judged for if the user names nothing.
   *
   * @param own the user's properties by name, which the traits may name too
   */
  public static PropertySelection ofWorkload(Traits traits, Map<String, Property> own) {
    PropertySelection listed =
        of(
            traits.properties().stream()
                .map(
                    name ->
                        own.containsKey(name)
                            ? own.get(name)
                            : WorkloadProperties.named(traits.workload(), name))
                .toList());
    return traits.hasDefaultProperties() ? listed.withOptional(Checker.FENCING) : listed;
  }

  /**
   * What a recorded history of a workload is judged for. Any history may lack stamps, or have been
   * stopped while calls were open.
   */
  public static List<Property> ofHistory(Workload<?> workload, Analysis analysis) {
    PropertySelection usual = ofWorkload(Traits.of(workload), Map.of()).withModelOf(workload);
    List<String> listed = analysis.history().header().properties();
    return usual.all.stream()
        .filter(
            any ->
                !(usual.optional.contains(any.name())
                        || any.equals(Checker.CLOCK_CONDITION)
                        || any.equals(Checker.PROGRESS))
                    || any.appliesTo(analysis)
                    || listed.contains(any.name()))
        .toList();
  }

  /** The properties that the user named, or else the usual ones, and then the user's own. */
  public static PropertySelection choose(
      List<Property> named, Map<String, Property> own, Supplier<PropertySelection> usual) {
    return (named.isEmpty() ? usual.get() : of(named)).with(own.values());
  }

  /** This selection with these properties in every run. Each replaces any of its name. */
  public PropertySelection with(Collection<? extends Property> properties) {
    List<Property> list = new ArrayList<>(all);
    Set<String> stillOptional = new HashSet<>(optional);
    for (Property property : properties) {
      stillOptional.remove(property.name());
      int place = names(list).indexOf(property.name());
      if (place >= 0) {
        list.set(place, property);
      } else {
        // Optional ones stay at the end, so that the others have the same place in every run.
        int end = list.size();
        while (end > 0 && stillOptional.contains(list.get(end - 1).name())) {
          end--;
        }
        list.add(end, property);
      }
    }
    return new PropertySelection(list, stillOptional);
  }

  /** This selection with the property in the runs that it applies to, unless it has it already. */
  public PropertySelection withOptional(Property property) {
    if (names(all).contains(property.name())) {
      return this;
    }
    List<Property> list = new ArrayList<>(all);
    list.add(property);
    Set<String> names = new HashSet<>(optional);
    names.add(property.name());
    return new PropertySelection(list, names);
  }

  /** Gives {@code linearizable} the model that the workload is or names, unless it has its own. */
  public PropertySelection withModelOf(Workload<?> workload) {
    return new PropertySelection(
        all.stream().map(any -> withModelOf(workload, any)).toList(), optional);
  }

  private static Property withModelOf(Workload<?> workload, Property property) {
    if (!(property instanceof Linearizable linearizable)
        || linearizable.options().model() != null) {
      return property;
    }
    if (workload instanceof Model<?, ?> model) {
      return linearizable.model(model);
    }
    return workload
        .model()
        .map(name -> linearizable.model(Models.named(name, linearizable.options().initial())))
        .orElse(linearizable);
  }

  /** Those that every run is judged for. */
  public List<Property> required() {
    return all.stream().filter(any -> !optional.contains(any.name())).toList();
  }

  /**
   * Judges a run, and lists in its header what was judged, so that a saved copy is judged alike.
   */
  public JudgedRun judge(Run run, @Nullable Long seed) {
    History history = run.history();
    Analysis analysis = new Analysis(history);
    List<Property> judged = new ArrayList<>(all);
    judged.removeIf(any -> optional.contains(any.name()) && !any.appliesTo(analysis));
    Header header = history.header();
    List<String> names = namesForHeader(judged);
    return JudgedRun.of(
        names.equals(header.properties())
            ? run
            : run.withHistory(
                history.withHeader(new Header(names, header.timed(), header.about()))),
        judged,
        seed);
  }

  /** A header lists no condition that is only asked of the runs together. */
  static List<String> namesForHeader(List<Property> properties) {
    return properties.stream()
        .filter(any -> !StateCondition.isReachability(any))
        .map(Property::name)
        .toList();
  }

  public static List<String> names(List<Property> properties) {
    return properties.stream().map(Property::name).toList();
  }
}
