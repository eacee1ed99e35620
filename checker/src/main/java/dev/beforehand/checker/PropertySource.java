package dev.beforehand.checker;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * Built-in properties of another module, which {@link java.util.ServiceLoader} finds, so that their
 * names work wherever a property is named.
 */
public interface PropertySource {

  List<Property> properties();

  /** What to tell the user of a history whose operations no model knows, if it recognizes them. */
  Optional<String> advice(Analysis analysis);

  /** The sources on the class path. */
  static Stream<PropertySource> all() {
    return ServiceLoader.load(PropertySource.class, PropertySource.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get);
  }
}
