package dev.beforehand.workloads;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Workload;
import java.util.List;
import java.util.stream.Stream;

/**
 * A workload that brings its own properties. One object is all that any runtime needs: a service
 * names it in {@code Traits.of}, and {@code --workload} names its class for a program or a history.
 *
 * @param <C> what one client remembers
 */
public interface WorkloadDefinition<C> extends Workload<C> {

  /** The properties that it brings. The model checker judges those that are a {@code Monitor}. */
  List<Property> ownProperties();

  /** By default, its own properties and {@code progress}. */
  @Override
  default List<String> properties() {
    return Stream.concat(ownProperties().stream().map(Property::name), Stream.of("progress"))
        .toList();
  }

  /**
   * Whether a history that names no workload may be of this one, so that a message can suggest it.
   * By default, its own properties judge all the history's operations.
   */
  default boolean resembles(Analysis analysis) {
    return analysis.operations().stream()
        .allMatch(call -> ownProperties().stream().anyMatch(property -> property.judges(call.f())));
  }

  /** A history that another tool recorded of this workload, in the form that is judged. */
  default History interpret(History history) {
    return history;
  }
}
