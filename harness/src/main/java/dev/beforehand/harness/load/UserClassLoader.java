package dev.beforehand.harness.load;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Property;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Workload;
import dev.beforehand.workloads.WorkloadProperties;
import dev.beforehand.workloads.catalog.WorkloadCatalog;
import dev.beforehand.workloads.catalog.WorkloadCatalog.NamedWorkload;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and makes the protocols, clocks and other classes that users name. */
public final class UserClassLoader {
  /** Stands before the name of a user's class where it could be taken for a built-in name. */
  static final String CLASS_MARK = "class:";

  private final List<Path> classpath;
  private final ClassLoader loader;

  /** Looks in these jars and folders, besides Beforehand's own class path. */
  public UserClassLoader(List<Path> classpath) {
    this.classpath = classpath.stream().map(entry -> entry.toAbsolutePath().normalize()).toList();
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    URL[] urls = classpath.stream().map(UserClassLoader::url).toArray(URL[]::new);
    this.loader = urls.length == 0 ? own : new URLClassLoader(urls, own);
  }

  public List<Path> classpath() {
    return classpath;
  }

  /** The user's class of this name, which must be a {@code base}, or else the built-in one. */
  public Class<?> find(
      String what, String name, Class<?> base, List<? extends BuiltInCatalog.Item<?>> builtIn) {
    Optional<Class<?>> ours = builtIn(builtIn, name.strip()::equalsIgnoreCase);
    // A protocol that is called lamport does not take the name from our clock.
    if (builtIn(builtIn, name::equals).isPresent()
        && load(name).filter(base::isAssignableFrom).isEmpty()) {
      return ours.orElseThrow();
    }
    return find(name.strip(), base)
        .<Class<?>>map(type -> type)
        .or(() -> ours)
        .orElseThrow(() -> unknown(what, name, builtIn.stream().map(BuiltInCatalog.Item::name)));
  }

  /**
   * The class that Beforehand gave this name. Neither a user's nor ours stands in for the other.
   */
  Class<?> findSaved(
      String what, String name, Class<?> base, List<? extends BuiltInCatalog.Item<?>> builtIn) {
    return builtIn(builtIn, name::equals)
        .or(() -> findByFullName(unmarked(name), base))
        .orElseThrow(() -> unknown(what, name, builtIn.stream().map(BuiltInCatalog.Item::name)));
  }

  private static Optional<Class<?>> builtIn(
      List<? extends BuiltInCatalog.Item<?>> items, Predicate<String> name) {
    return items.stream()
        .filter(item -> name.test(item.name()))
        .findFirst()
        .map(BuiltInCatalog.Item::type);
  }

  private static InputException unknown(String what, String name, Stream<String> builtIn) {
    return InputException.unknown(
        what, name, Stream.concat(builtIn, Stream.of("or a class on --classpath")).toList());
  }

  private static String unmarked(String name) {
    return name.startsWith(CLASS_MARK) ? name.substring(CLASS_MARK.length()) : name;
  }

  /**
   * The class of this name, if there is one. The package may be left out where only one class on
   * the class path fits. None of its code runs unless it is a {@code base}.
   */
  public <T> Optional<Class<? extends T>> find(String name, Class<T> base) {
    return findByFullName(unmarked(name), base).or(() -> findBySimpleName(name, base));
  }

  private <T> Optional<Class<? extends T>> findBySimpleName(String name, Class<T> base) {
    List<Class<? extends T>> found = new ArrayList<>();
    for (String fullName : ClasspathSearch.classesCalled(name, classpath)) {
      load(fullName)
          .filter(base::isAssignableFrom)
          .ifPresent(type -> found.add(type.asSubclass(base)));
    }
    if (found.size() > 1) {
      throw new InputException(
          name
              + " may be "
              + found.stream().map(Class::getName).collect(Collectors.joining(" or "))
              + "; give the full name");
    }
    return found.stream().findFirst();
  }

  public <T> Optional<Class<? extends T>> findByFullName(String name, Class<T> base) {
    Class<?> type = load(name).orElse(null);
    if (type == null) {
      // People write a nested class as Outer.Inner.
      int dot = name.lastIndexOf('.');
      return dot < 0
          ? Optional.empty()
          : findByFullName(name.substring(0, dot) + '$' + name.substring(dot + 1), base);
    }
    if (!base.isAssignableFrom(type)) {
      throw new InputException(name + " does not implement " + base.getName());
    }
    return Optional.of(type.asSubclass(base));
  }

  private Optional<Class<?>> load(String name) {
    try {
      Class<?> type = Class.forName(name, false, loader);
      requireNotHidden(type);
      return Optional.of(type);
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    } catch (LinkageError | IOException e) {
      // Where file names ignore case, Java finds Lamport.class when it is asked for lamport.
      if ("%1$s (wrong name: %1$s)".formatted(name).equalsIgnoreCase(e.getMessage())) {
        return Optional.empty();
      }
      throw new InputException("cannot load " + name + ": " + e);
    }
  }

  /** Java prefers our classes to the user's, so an edited copy in our package would never run. */
  private void requireNotHidden(Class<?> type) throws IOException {
    if (classpath.isEmpty() || !BuiltInCatalog.has(type)) {
      return;
    }
    String file = type.getName().replace('.', '/') + ".class";
    Set<ByteBuffer> versions = new HashSet<>();
    for (URL copy : Collections.list(loader.getResources(file))) {
      try (InputStream in = copy.openStream()) {
        versions.add(ByteBuffer.wrap(in.readAllBytes()));
      }
    }
    if (versions.size() > 1) {
      throw new InputException(
          type.getName()
              + " on --classpath is hidden by Beforehand's own; move it to a package of yours");
    }
  }

  /** The built-in workload of this name, or an instance of the user's class. */
  public Workload<?> workload(String name) {
    Optional<NamedWorkload> ours = WorkloadCatalog.find(name);
    if (ours.isPresent()) {
      return ours.get().workload();
    }
    Stream<String> names = WorkloadCatalog.all().stream().map(NamedWorkload::name);
    return create(
        find(name.strip(), Workload.class).orElseThrow(() -> unknown("workload", name, names)),
        Map.of());
  }

  /** An instance of the user's class of this name, or the workload's or built-in property. */
  public Property property(String name, @Nullable Workload<?> workload) {
    return Optional.ofNullable(workload)
        .flatMap(given -> WorkloadProperties.own(given, name))
        .or(() -> find(name, Property.class).map(UserClassLoader::userProperty))
        .orElseGet(() -> Checker.property(name));
  }

  /** A monitor stays one, for the model checker. Its failures are told as the user's already. */
  private static Property userProperty(Class<? extends Property> type) {
    Property property = create(type, Map.of());
    return property instanceof Monitor ? property : new UserProperty(property);
  }

  /**
   * What a replay file calls a property: its name, or its class if it came from one or its name is
   * also a built-in one's.
   */
  public static String savedName(Property property) {
    if (property instanceof UserProperty named) {
      return CLASS_MARK + named.property.getClass().getName();
    }
    boolean namesake =
        !(property instanceof StateCondition)
            && Checker.builtIn().stream()
                .anyMatch(
                    ours ->
                        ours.name().equalsIgnoreCase(property.name())
                            && ours.getClass() != property.getClass());
    boolean usersMonitor = property instanceof Monitor && !Checker.builtIn().contains(property);
    return namesake || usersMonitor ? CLASS_MARK + property.getClass().getName() : property.name();
  }

  /**
   * The property that {@link #savedName} called so. One that cannot be had has an unknown verdict.
   *
   * @param own the user's instances, which come first
   */
  public Property savedProperty(String name, Collection<Property> own) {
    if (!name.startsWith(CLASS_MARK)) {
      Property listed = Checker.listed(name);
      return Checker.builtIn().contains(listed) ? listed : new MissingProperty(name);
    }
    return own.stream()
        .filter(
            any -> name.equals(savedName(any)) || unmarked(name).equals(any.getClass().getName()))
        .findFirst()
        .or(() -> findByFullName(unmarked(name), Property.class).map(UserClassLoader::userProperty))
        .orElseGet(() -> new MissingProperty(name));
  }

  /** A property that a replay file names and that the user did not give. */
  private record MissingProperty(String name) implements Property {
    @Override
    public Finding check(Analysis analysis) {
      return Finding.unknown(
          "it is your own, so give it again: with --invariant or --properties, or to the experiment");
    }
  }

  /** A user's property, whose failure is told as the user's and not as Beforehand's own. */
  private record UserProperty(Property property) implements Property {
    @Override
    public String name() {
      return property.name();
    }

    @Override
    public String description() {
      return property.description();
    }

    @Override
    public boolean isSafety() {
      return property.isSafety();
    }

    @Override
    public Finding check(Analysis analysis) {
      try {
        return Objects.requireNonNull(property.check(analysis), "it returned null");
      } catch (InputException e) {
        throw e;
      } catch (RuntimeException | AssertionError e) {
        String type = property.getClass().getName();
        String place =
            Arrays.stream(e.getStackTrace())
                .filter(frame -> frame.getClassName().equals(type))
                .findFirst()
                .map(frame -> " (at " + frame.getFileName() + ":" + frame.getLineNumber() + ")")
                .orElse("");
        throw new InputException("the property " + type + " failed: " + e + place);
      }
    }
  }

  /** An instance, made by the constructor that takes {@link Parameters} or else nothing. */
  public static <T> T create(Class<T> type, Map<String, String> values) {
    return create(type, new Parameters(values));
  }

  /** The parameters that the class's constructor asks for, with their defaults. */
  public static Map<String, String> parametersOf(Class<?> type) {
    Parameters parameters = Parameters.defaults();
    create(type, parameters);
    return parameters.known();
  }

  private static <T> T create(Class<T> type, Parameters parameters) {
    boolean takesParameters =
        Arrays.stream(type.getDeclaredConstructors())
            .anyMatch(any -> List.of(any.getParameterTypes()).equals(List.of(Parameters.class)));
    try {
      Constructor<T> constructor =
          takesParameters
              ? type.getDeclaredConstructor(Parameters.class)
              : type.getDeclaredConstructor();
      constructor.setAccessible(true);
      T made = takesParameters ? constructor.newInstance(parameters) : constructor.newInstance();
      parameters.requireAllRead();
      return made;
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof InputException refusal
          ? refusal
          : new InputException("the constructor of " + type.getName() + " threw " + e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new InputException(
          type.getName()
              + " must be a concrete class, static if it is nested, with a constructor that takes"
              + " nothing or takes Parameters");
    } catch (LinkageError e) {
      throw new InputException(
          "cannot load " + type.getName() + ": " + Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static URL url(Path entry) {
    if (!Files.exists(entry)) {
      throw new InputException(entry + ": no such file or folder on the class path");
    }
    try {
      return entry.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new InputException(entry.toString(), e);
    }
  }
}
