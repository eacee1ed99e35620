package dev.beforehand.workloads;

import dev.beforehand.checker.Property;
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
}
