package dev.beforehand.faults.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.clocks.MutableClock;
import dev.beforehand.impl.nodes.Store;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.threads.SimulatedClasses;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Clock}, a {@link MutableClock} or an id generator under test. It starts each of them as
 * a mutable clock, inside a simulated JVM.
 */
public final class ClockSubject {
  /** Makes the user's object for one start of a process, of the classes that are rewritten. */
  private interface Maker {
    Object make(int process, Store store) throws Exception;
  }

  /** One start of a process's clock, and the user's object behind it. */
  record Started(MutableClock<Object> clock, Object own) {}

  private final Maker maker;
  private final Class<?> type;
  private final List<Class<?>> arguments;

  private ClockSubject(Maker maker, Class<?> type, List<Class<?>> arguments) {
    this.maker = maker;
    this.type = type;
    this.arguments = arguments;
  }

  /**
   * The subject whose processes each construct this class.
   *
   * @throws InputException if it is none of the three kinds, or has no constructor that fits
   */
  public static ClockSubject of(Class<?> type) {
    if (Stream.of(Clock.class, MutableClock.class, Supplier.class)
        .noneMatch(base -> base.isAssignableFrom(type))) {
      throw new InputException(
          type.getName() + " must implement Clock, MutableClock, or Supplier for an id generator");
    }
    List<Class<?>> arguments = argumentsOf(type);
    return new ClockSubject(
        (process, store) -> {
          Constructor<?> constructor =
              SimulatedClasses.rewritten(type)
                  .getDeclaredConstructor(arguments.toArray(Class<?>[]::new));
          constructor.setAccessible(true);
          return construct(constructor, process, store);
        },
        type,
        arguments);
  }

  public static ClockSubject of(Clock clock) {
    return new ClockSubject(
        (process, store) -> SimulatedClasses.copyIn(clock), Clock.class, List.of());
  }

  /** The subject whose processes each get a generator from this function, a serializable one. */
  public static ClockSubject ofGenerators(IntFunction<? extends Supplier<?>> generators) {
    return new ClockSubject(
        (process, store) -> SimulatedClasses.copyIn(generators).apply(process),
        Supplier.class,
        List.of(int.class));
  }

  private static List<Class<?>> argumentsOf(Class<?> type) {
    List<Class<?>> numbers = List.of(int.class, long.class, Integer.class, Long.class);
    return Stream.of(type.getDeclaredConstructors())
        .filter(any -> !Modifier.isAbstract(type.getModifiers()))
        .filter(
            any ->
                any.getParameterCount() == 0
                    || Stream.of(any.getParameterTypes()).filter(numbers::contains).limit(1).count()
                            + Stream.of(any.getParameterTypes())
                                .filter(Store.class::equals)
                                .limit(1)
                                .count()
                        == any.getParameterCount())
        .filter(any -> any.getParameterCount() == 0 || !Clock.class.isAssignableFrom(type))
        .max(
            Comparator.<Constructor<?>, Boolean>comparing(
                    any -> !Modifier.isPrivate(any.getModifiers()))
                .thenComparing(Constructor::getParameterCount)
                .thenComparing(Constructor::toString))
        .map(any -> List.of(any.getParameterTypes()))
        .orElseThrow(
            () ->
                new InputException(
                    type.getName()
                        + " must be a concrete class, static if it is nested, with a constructor that takes nothing"
                        + (Clock.class.isAssignableFrom(type)
                            ? ""
                            : ", the process's number, a Store, or both")));
  }

  private static Object construct(Constructor<?> constructor, int process, Store store)
      throws Exception {
    try {
      return constructor.newInstance(
          Stream.of(constructor.getParameterTypes())
              .map(
                  any ->
                      any == Store.class
                          ? store
                          : any == Long.class ? (Object) (long) process : (Object) process)
              .toArray());
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (Exception) requireNonNull(e.getCause());
    }
  }

  /** Whether it gives ids and receives nothing. */
  public boolean isGenerator() {
    return !isOurClock() && !MutableClock.class.isAssignableFrom(type);
  }

  /** Whether it is a {@link Clock}, whose stamps a history compares by itself. */
  boolean isOurClock() {
    return Clock.class.isAssignableFrom(type);
  }

  /** Whether each instance is told which process it is. */
  public boolean knowsItsProcess() {
    return arguments.stream().anyMatch(any -> any != Store.class);
  }

  String noun() {
    return isGenerator() ? "id" : "stamp";
  }

  /**
   * Starts a process's clock. It must be called on a simulated thread.
   *
   * @param last the last stamp of the process before it crashed, if it had one
   * @param now reads the process's physical clock
   */
  @SuppressWarnings("unchecked") // A clock is only ever given its own stamps.
  Started start(int process, Store store, @Nullable Object last, LongSupplier now)
      throws Exception {
    Object own = maker.make(process, store);
    MutableClock<?> adapter =
        isOurClock()
            ? new ClockAdapter((Clock) own, StepFunction.name(process), now)
            : isGenerator() ? new GeneratorAdapter((Supplier<?>) own) : (MutableClock<?>) own;
    MutableClock<Object> clock = (MutableClock<Object>) adapter;
    if (last != null && !isGenerator() && !arguments.contains(Store.class)) {
      clock.resume(last);
    }
    return new Started(clock, own);
  }

  private record GeneratorAdapter(Supplier<?> generator) implements MutableClock<Object> {
    @Override
    public Object tick() {
      return generator.get();
    }

    @Override
    public Object receive(Object carried) {
      throw new UnsupportedOperationException("an id generator receives nothing");
    }

    @Override
    public boolean isThreadSafe() {
      return true;
    }
  }

  private static final class ClockAdapter implements MutableClock<Stamp> {
    private final Clock clock;
    private final String process;
    private final LongSupplier now;
    private Stamp last;

    ClockAdapter(Clock clock, String process, LongSupplier now) {
      this.clock = clock;
      this.process = process;
      this.now = now;
      this.last = clock.initial();
    }

    @Override
    public Stamp tick() {
      last = clock.tick(last, process, now.getAsLong());
      return last;
    }

    @Override
    public Stamp receive(Stamp carried) {
      last = clock.receive(last, carried, process, now.getAsLong());
      return last;
    }

    @Override
    public void resume(Stamp stored) {
      last = clock.restart(stored, now.getAsLong());
    }

    @Override
    public Order compare(Stamp a, Stamp b) {
      if (a.getClass() != b.getClass()) {
        throw new IllegalStateException(
            "the stamps " + a + " and " + b + " are of different kinds");
      }
      return a.isBefore(b) || b.isBefore(a) || a.compareTo(b) == 0
          ? Order.of(a.compareTo(b))
          : Order.CONCURRENT;
    }
  }
}
