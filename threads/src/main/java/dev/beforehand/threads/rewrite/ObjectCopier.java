package dev.beforehand.threads.rewrite;

import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisStd;

/**
 * Copies an object from the classes of one loader into those of another. Arrays, collections and
 * records are copied if something in them is. Any other object whose class both have is shared.
 */
public final class ObjectCopier {
  private static final ClassValue<Boolean> USERS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          Class<?> named = type.isHidden() ? type.getNestHost() : type;
          return new ClassFiles(type.getClassLoader()).has(named.getName().replace('.', '/'));
        }
      };

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return instanceFields(type);
        }
      };

  private static final ClassValue<Constructor<?>> CANONICAL =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          Class<?>[] components =
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new);
          try {
            Constructor<?> constructor = type.getDeclaredConstructor(components);
            constructor.setAccessible(true);
            return constructor;
          } catch (NoSuchMethodException e) {
            throw new LinkageError("every record has a canonical constructor", e);
          }
        }
      };

  /** Gives the loader that has a class's counterpart, or null if the class is shared. */
  private final Function<Class<?>, @Nullable ClassLoader> destination;

  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>(4);

  private ObjectCopier(Function<Class<?>, @Nullable ClassLoader> destination) {
    this.destination = destination;
  }

  /** The value in the classes of the second loader that belongs to each origin. */
  public static @Nullable Object copyIn(
      @Nullable Object value, Function<ClassLoader, SecondLoader> loaders) {
    return new ObjectCopier(
            type -> {
              ClassLoader origin = type.getClassLoader();
              if (origin == null || origin instanceof SecondLoader || !USERS.get(type)) {
                return null;
              }
              return loaders.apply(origin);
            })
        .copy(value);
  }

  /** The value in the original classes. */
  public static @Nullable Object copyOut(@Nullable Object value) {
    return new ObjectCopier(
            type ->
                type.getClassLoader() instanceof SecondLoader loader ? loader.getParent() : null)
        .copy(value);
  }

  private @Nullable Object copy(@Nullable Object value) {
    if (value == null || value instanceof String || value instanceof Long) {
      return value;
    }
    try {
      return copies.containsKey(value) ? copies.get(value) : copyNew(value);
    } catch (InvocationTargetException e) {
      throw refusal(value, "that threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw refusal(value, "of " + e, e);
    }
  }

  private Object copyNew(Object value) throws ReflectiveOperationException {
    Class<?> type = value.getClass();
    if (value instanceof Class<?> literal) {
      return counterpart(literal);
    } else if (type.isRecord()) {
      return copyRecord(value);
    } else if (value instanceof Object[] array) {
      return copyArray(array);
    } else if (destination.apply(type) == null) {
      return copyContainer(value);
    } else if (value instanceof Enum<?> constant) {
      return copyConstant(constant);
    } else if (type.isHidden()) {
      return copyLambda(value);
    }
    Object copy = new ObjenesisStd(false).newInstance(counterpart(type));
    copies.put(value, copy);
    List<Field> from = FIELDS.get(type);
    List<Field> to = FIELDS.get(copy.getClass());
    for (int i = 0; i < from.size(); i++) {
      to.get(i).set(copy, copy(from.get(i).get(value)));
    }
    return copy;
  }

  @SuppressWarnings("EnumOrdinal") // Both enums come from one class file.
  private Object copyConstant(Enum<?> constant) throws ClassNotFoundException {
    return counterpart(constant.getDeclaringClass()).getEnumConstants()[constant.ordinal()];
  }

  private Class<?> counterpart(Class<?> type) throws ClassNotFoundException {
    if (type.isArray()) {
      return counterpart(type.getComponentType()).arrayType();
    }
    ClassLoader loader = destination.apply(type);
    return loader == null ? type : Class.forName(type.getName(), false, loader);
  }

  private Object copyRecord(Object value) throws ReflectiveOperationException {
    if (value.getClass().getClassLoader() == null) {
      return value;
    }
    List<@Nullable Object> components = new ArrayList<>();
    for (Field field : FIELDS.get(value.getClass())) {
      components.add(field.get(value));
    }
    Class<?> type = counterpart(value.getClass());
    boolean changed = copyAll(components) || type != value.getClass();
    return changed ? CANONICAL.get(type).newInstance(components.toArray()) : value;
  }

  private Object copyArray(Object[] array) throws ClassNotFoundException {
    Class<?> type = counterpart(array.getClass());
    List<@Nullable Object> items = new ArrayList<>(Arrays.asList(array));
    return copyAll(items) || type != array.getClass()
        ? items.toArray((Object[]) Array.newInstance(type.getComponentType(), 0))
        : array;
  }

  private Object copyContainer(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(this::copy);
    } else if (value instanceof Collection<?> collection) {
      List<@Nullable Object> items = new ArrayList<>(collection);
      if (!copyAll(items)) {
        return value;
      }
      Collection<@Nullable Object> copy =
          value instanceof SortedSet<?> sorted
              ? new TreeSet<>(copyOrder(sorted.comparator()))
              : value instanceof Set ? new LinkedHashSet<>() : emptyLike(collection);
      copy.addAll(items);
      return copy;
    } else if (value instanceof Map<?, ?> map) {
      List<@Nullable Object> keys = new ArrayList<>(map.keySet());
      List<@Nullable Object> values = new ArrayList<>(map.values());
      boolean changed = copyAll(keys);
      if (!copyAll(values) && !changed) {
        return value;
      }
      Map<@Nullable Object, @Nullable Object> copy =
          value instanceof SortedMap<?, ?> sorted
              ? new TreeMap<>(copyOrder(sorted.comparator()))
              : new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        copy.put(keys.get(i), values.get(i));
      }
      return copy;
    }
    return value;
  }

  private static Collection<@Nullable Object> emptyLike(Collection<?> collection) {
    return collection instanceof List ? new ArrayList<>() : new ArrayDeque<>();
  }

  @SuppressWarnings("unchecked") // It orders the copies of what it ordered before.
  private @Nullable Comparator<Object> copyOrder(@Nullable Comparator<?> order) {
    return (Comparator<Object>) copy(order);
  }

  /** Replaces each item by its copy, and returns whether any is another object. */
  private boolean copyAll(List<@Nullable Object> items) {
    boolean changed = false;
    for (int i = 0; i < items.size(); i++) {
      Object copy = copy(items.get(i));
      changed |= items.set(i, copy) != copy;
    }
    return changed;
  }

  private Object copyLambda(Object lambda) throws ReflectiveOperationException {
    if (!(lambda instanceof Serializable)) {
      throw refusal(lambda, "it is a lambda whose interface does not extend Serializable", null);
    }
    Method describe = lambda.getClass().getDeclaredMethod("writeReplace");
    describe.setAccessible(true);
    SerializedLambda form = (SerializedLambda) describe.invoke(lambda);
    @Nullable Object[] captured = new Object[form.getCapturedArgCount()];
    Arrays.setAll(captured, i -> copy(form.getCapturedArg(i)));
    ClassLoader loader = destination.apply(lambda.getClass());
    Class<?> host = Class.forName(form.getCapturingClass().replace('/', '.'), false, loader);
    Method make = host.getDeclaredMethod("$deserializeLambda$", SerializedLambda.class);
    make.setAccessible(true);
    return make.invoke(
        null,
        new SerializedLambda(
            host,
            form.getFunctionalInterfaceClass(),
            form.getFunctionalInterfaceMethodName(),
            form.getFunctionalInterfaceMethodSignature(),
            form.getImplMethodKind(),
            form.getImplClass(),
            form.getImplMethodName(),
            form.getImplMethodSignature(),
            form.getInstantiatedMethodType(),
            captured));
  }

  private static List<Field> instanceFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())
            || field.getName().equals(ClassRewriter.HASH_FIELD)) {
          continue;
        }
        if (!field.trySetAccessible()) {
          throw new IllegalArgumentException(
              "cannot copy a %s into or out of the simulation, because it extends %s"
                  .formatted(type.getName(), owner.getName()));
        }
        fields.add(field);
      }
    }
    return fields;
  }

  private static IllegalArgumentException refusal(
      Object value, String reason, @Nullable Throwable cause) {
    Class<?> type = value.getClass();
    String name = (type.isHidden() ? type.getNestHost() : type).getName();
    return new IllegalArgumentException(
        "cannot copy an object of " + name + " into or out of the simulation, because " + reason,
        cause);
  }
}
