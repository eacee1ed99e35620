package dev.beforehand.harness.load;

import dev.beforehand.faults.clocks.ClockSubject;
import dev.beforehand.impl.Clock;
import java.nio.file.Path;
import java.util.List;

/**
 * A clock or an id generator that is tested by itself.
 *
 * @param name its built-in name, that of its class, or one that the user gave it
 * @param classpath where users' classes are, for a command that must load them
 * @param loadable whether the name makes it again; not so for an instance or a function
 */
public record ClockUnderTest(
    String name, ClockSubject subject, List<Path> classpath, boolean loadable) {
  /** The class of the built-in clock of this name, or else the user's. */
  public static Class<?> find(String name, UserClassLoader classes) {
    boolean ours = BuiltInCatalog.clocks().stream().anyMatch(item -> item.name().equals(name));
    return classes.find("clock", name, ours ? Clock.class : Object.class, BuiltInCatalog.clocks());
  }

  /** Like {@link #find}, for a {@link #name} that a replay file has. */
  public static Class<?> findSaved(String name, UserClassLoader classes) {
    return classes.findSaved("clock", name, Object.class, BuiltInCatalog.clocks());
  }

  /** The clock of a class on this JVM's class path. */
  public static ClockUnderTest of(Class<?> type) {
    return new ClockUnderTest(
        BuiltInCatalog.nameOf(type),
        ClockSubject.of(type),
        BuiltInCatalog.has(type)
            ? List.of()
            : ClasspathSearch.ofAdapter(type, ClasspathSearch.homeOf(type)),
        true);
  }

  public static ClockUnderTest unloadable(String name, ClockSubject subject) {
    return new ClockUnderTest(name, subject, List.of(), false);
  }

  /** The name in short, which no protocol has. */
  public String title() {
    String brief =
        loadable || !subject.isGenerator() ? ProtocolUnderTest.withoutPackage(name) : name;
    return brief + (subject.isGenerator() ? " ids" : " clock");
  }
}
