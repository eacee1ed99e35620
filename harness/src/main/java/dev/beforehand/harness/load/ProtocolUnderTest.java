package dev.beforehand.harness.load;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.step.StepFunction;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is under test: a protocol on a clock.
 *
 * @param parameters the values that the protocol was made with
 * @param classpath where users' classes are, for a command or another JVM that must load them
 * @param loadable whether the names and parameters make this protocol again; not so for instances
 * @param maxClockError how far skew may go, if the user said so in place of the protocol
 */
public record ProtocolUnderTest(
    Service<?, ?> protocol,
    Clock clock,
    Map<String, String> parameters,
    List<Path> classpath,
    boolean loadable,
    @Nullable Duration maxClockError) {
  /** The field of a header that says who recorded the history. */
  public static final String RECORDER = "recorder";

  /** Its value in our own histories. */
  public static final String BEFOREHAND = "beforehand";

  /** What a clock assumes that does not tolerate skew. */
  public static final String CLOCKS_AGREE = "physical clocks agree and never go backwards";

  public ProtocolUnderTest {
    parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
    classpath = List.copyOf(classpath);
    try {
      requireNonNull(protocol.traits(), "it returned null");
    } catch (RuntimeException e) {
      throw new InputException("traits() of " + protocol.getClass().getName() + " failed: " + e);
    }
  }

  /** The protocol and clock of these names, each a built-in one or that of a class. */
  public static ProtocolUnderTest load(
      String protocol, String clock, Map<String, String> parameters, UserClassLoader classes) {
    Class<?> protocolType =
        classes.find("protocol", protocol, Service.class, BuiltInCatalog.protocols());
    Class<?> clockType = classes.find("clock", clock, Clock.class, BuiltInCatalog.clocks());
    return of(protocolType, clockType, parameters, classes.classpath());
  }

  /**
   * Like {@link #load}, for what {@link #name} and {@link #clockName} gave, as to a replay file.
   */
  public static ProtocolUnderTest loadSaved(
      String protocol, String clock, Map<String, String> parameters, UserClassLoader classes) {
    return of(
        classes.findSaved("protocol", protocol, Service.class, BuiltInCatalog.protocols()),
        classes.findSaved("clock", clock, Clock.class, BuiltInCatalog.clocks()),
        parameters,
        classes.classpath());
  }

  /** The protocol and clock of two instances or classes, or one of each. */
  public static ProtocolUnderTest of(
      Object protocol, Object clock, Map<String, String> parameters, List<Path> classpath) {
    if (!(protocol instanceof Class) && !parameters.isEmpty()) {
      throw new InputException("parameters need a protocol's class or name, not an instance");
    }
    Object madeProtocol =
        protocol instanceof Class<?> type ? UserClassLoader.create(type, parameters) : protocol;
    Object madeClock =
        clock instanceof Class<?> type ? UserClassLoader.create(type, Map.of()) : clock;
    return new ProtocolUnderTest(
        (Service<?, ?>) madeProtocol,
        (Clock) madeClock,
        parameters,
        classpath.isEmpty() ? homesOf(madeProtocol, madeClock) : classpath,
        protocol instanceof Class && clock instanceof Class,
        null);
  }

  /** This protocol with clocks that are off by up to this much, or with null, by what it states. */
  public ProtocolUnderTest withMaxClockError(@Nullable Duration bound) {
    return new ProtocolUnderTest(protocol, clock, parameters, classpath, loadable, bound);
  }

  private static List<Path> homesOf(Object protocol, Object clock) {
    List<Path> homes =
        Stream.of(protocol.getClass(), clock.getClass())
            .filter(type -> !BuiltInCatalog.has(type))
            .flatMap(type -> ClasspathSearch.homeOf(type).stream())
            .distinct()
            .toList();
    return protocol instanceof NodeFactory
        ? ClasspathSearch.ofAdapter(protocol.getClass(), homes)
        : homes;
  }

  /** The protocol's built-in name, or that of its class. */
  public String name() {
    return BuiltInCatalog.nameOf(protocol.getClass());
  }

  public String clockName() {
    return BuiltInCatalog.nameOf(clock.getClass());
  }

  /** The name, with the clock and parameters where they are not the default ones. */
  public String title() {
    List<String> details = new ArrayList<>();
    if (!clockName().equals(BuiltInCatalog.DEFAULT_CLOCK)) {
      details.add(withoutPackage(clockName()) + " clock");
    }
    parameters.forEach((name, value) -> details.add(name + "=" + value));
    return withoutPackage(name())
        + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
  }

  static String withoutPackage(String name) {
    return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
  }

  public Traits traits() {
    return maxClockError == null
        ? protocol.traits()
        : protocol.traits().maxClockError(maxClockError);
  }

  /** Whether the processes are mutable nodes, which only the simulator can run. */
  public boolean isMutable() {
    return protocol instanceof NodeFactory;
  }

  public StepFunction step(int nodes) {
    return new StepFunction(protocol, traits(), clock, nodes);
  }

  /** The header of this protocol's histories. The seed is left out where it would not give them. */
  public Header header(List<String> properties, @Nullable Long seed) {
    return header(title(), traits(), properties, seed);
  }

  /** The header of a history that Beforehand records, of a protocol or a program. */
  public static Header header(
      String title, Traits traits, List<String> properties, @Nullable Long seed) {
    Map<String, @Nullable Object> about = new LinkedHashMap<>();
    about.put(RECORDER, BEFOREHAND);
    about.put("protocol", title);
    if (seed != null) {
      about.put("seed", seed);
    }
    return new Header(properties, traits.isTimed(), about).withPermits(traits.permits());
  }

  /**
   * Fails if one of the protocol's assumptions names a fault or a property that does not exist. It
   * would excuse nothing, in silence.
   *
   * @param own the names of the user's properties in this test
   */
  public void requireKnownNames(List<String> own) {
    List<String> known = Stream.concat(own.stream(), traits().properties().stream()).toList();
    try {
      for (Traits.Assumption assumption : traits().assumptions()) {
        assumption.properties().forEach(property -> PropertyNames.resolve(property, known));
        if (!assumption.fault().equalsIgnoreCase(Traits.NO_MAJORITY)) {
          FaultKind.parse(List.of(assumption.fault()));
        }
      }
    } catch (InputException e) {
      throw new InputException("Traits.assumes of " + title() + ": " + e.getMessage());
    }
  }

  /** The assumptions that these faults break, and that the property rests on. */
  public List<String> excuses(String property, Collection<String> faults) {
    if (property.equals(Checker.HANDLERS)) {
      return List.of();
    }
    List<String> excuses = new ArrayList<>();
    traits().excuses(property, faults).forEach(assumption -> excuses.add(assumption.text()));
    if (!clock.toleratesSkew() && faults.contains(FaultKind.SKEW.toString())) {
      excuses.add(CLOCKS_AGREE);
    }
    Duration stated = protocol.traits().maxClockError().orElse(null);
    if (stated != null
        && maxClockError != null
        && maxClockError.compareTo(stated) > 0
        && faults.contains(FaultKind.SKEW.toString())) {
      excuses.add("no clock is off by more than " + Durations.format(stated.toNanos()));
    }
    return excuses;
  }

  /** Those of these faults under which the protocol promises all that it promises with none. */
  public Set<FaultKind> survivable(Set<FaultKind> faults, List<String> properties) {
    Set<FaultKind> kinds = EnumSet.noneOf(FaultKind.class);
    for (FaultKind kind : faults) {
      if (properties.stream()
          .allMatch(
              name -> excuses(name, List.of(kind.toString())).equals(excuses(name, List.of())))) {
        kinds.add(kind);
      }
    }
    return kinds;
  }
}
