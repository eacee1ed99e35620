package dev.beforehand.checker;

import java.util.Set;

/** The base of the built-in properties of clocks and locks. {@link Checker} has one of each. */
public abstract class BuiltInProperty implements Property {
  /** The finding of a lock property that had no hold to judge. */
  protected static final Finding NO_GRANT = Finding.untested("no lock was ever granted");

  private final String name;
  private final String description;
  private final Set<String> operations;

  protected BuiltInProperty(String name, String description, String... operations) {
    this.operations = Set.of(operations);
    this.name = name;
    this.description = description;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  @Override
  public boolean isSafety() {
    return true;
  }

  @Override
  public final boolean judges(String operation) {
    return operations.contains(operation);
  }
}
