package dev.beforehand.harness.load;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.InputException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** Checks the names of properties that users type, so that a misspelt one is never passed over. */
public final class PropertyNames {
  private PropertyNames() {}

  /**
   * The name as it is written among {@code own} or the built-in ones, whose letter case is free.
   *
   * @throws InputException if it is none of them
   */
  public static String resolve(String name, Collection<String> own) {
    Set<String> known = new LinkedHashSet<>(own);
    Checker.builtIn().forEach(property -> known.add(property.name()));
    known.add(Checker.HANDLERS);
    return known.contains(name)
        ? name
        : known.stream()
            .filter(name.strip()::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(() -> InputException.unknown("property", name, known));
  }
}
