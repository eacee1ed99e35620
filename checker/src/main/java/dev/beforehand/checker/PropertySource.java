package dev.beforehand.checker;

import java.util.List;

/**
 * Built-in properties of another module, which {@link java.util.ServiceLoader} finds, so that their
 * names work wherever a property is named.
 */
public interface PropertySource {

  List<Property> properties();
}
