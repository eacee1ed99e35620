package dev.beforehand.harness.load;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Parameters;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and makes the protocols, clocks and other classes that users name. */
public final class UserClassLoader {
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

  /** The built-in class of this name, or else the user's, which must be a {@code base}. */
  public Class<?> find(
      String what, String name, Class<?> base, List<? extends BuiltInCatalog.Item<?>> builtIn) {
    for (BuiltInCatalog.Item<?> item : builtIn) {
      if (item.name().equalsIgnoreCase(name.strip())) {
        return item.type();
      }
    }
    return find(name, base)
        .orElseThrow(
            () ->
                InputException.unknown(
                    what,
                    name,
                    Stream.concat(
                            builtIn.stream().map(BuiltInCatalog.Item::name),
                            Stream.of("or a class on --classpath"))
                        .toList()));
  }

  /** The class of this name, if there is one. None of its code runs unless it is a {@code base}. */
  public <T> Optional<Class<? extends T>> find(String name, Class<T> base) {
    Class<?> type;
    try {
      type = Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      // People write a nested class as Outer.Inner.
      int dot = name.lastIndexOf('.');
      return dot < 0
          ? Optional.empty()
          : find(name.substring(0, dot) + '$' + name.substring(dot + 1), base);
    } catch (LinkageError e) {
      throw new InputException("cannot load " + name + ": " + e);
    }
    if (!base.isAssignableFrom(type)) {
      throw new InputException(name + " does not implement " + base.getName());
    }
    return Optional.of(type.asSubclass(base));
  }

  /** The built-in property of this name, or an instance of the user's class. */
  public Property property(String name) {
    return find(name, Property.class)
        .<Property>map(type -> new UserProperty(create(type, Map.of())))
        .orElseGet(() -> Checker.property(name));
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
