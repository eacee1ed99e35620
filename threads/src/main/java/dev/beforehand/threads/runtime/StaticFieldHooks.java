package dev.beforehand.threads.runtime;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Leads rewritten code, and its reflection, to the {@link StaticFields} of its program. */
public final class StaticFieldHooks {
  /** After the name of a class, that of its holder. */
  public static final String HOLDER_SUFFIX = "$$Statics";

  /** The constant in a holder that has its index. */
  public static final String INDEX_FIELD = "$index";

  // Rewritten code also runs outside a program, as in the initialiser of an enum.
  private static final ThreadLocal<StaticFields> OUTSIDE =
      ThreadLocal.withInitial(StaticFields::new);

  private record Holder(int index, Class<?> type) {}

  private static final ClassValue<Optional<Holder>> HOLDERS =
      new ClassValue<>() {
        @Override
        protected Optional<Holder> computeValue(Class<?> type) {
          if (!(type.getClassLoader() instanceof HashHooks.RewritingLoader)) {
            return Optional.empty();
          }
          try {
            Class<?> holder = type.getClassLoader().loadClass(type.getName() + HOLDER_SUFFIX);
            return Optional.of(new Holder(holder.getField(INDEX_FIELD).getInt(null), holder));
          } catch (ReflectiveOperationException e) {
            return Optional.empty();
          }
        }
      };

  private StaticFieldHooks() {}

  public static Object holder(int index, Class<?> type) {
    SimulatedThread self = Carrier.current();
    return (self == null ? OUTSIDE.get() : self.program.statics).holder(index, type);
  }

  /** Follows {@link Class#forName}. */
  public static Class<?> initialised(Class<?> type) {
    holderOf(type);
    return type;
  }

  public static Class<?> forName(String name, boolean initialise, ClassLoader loader)
      throws ClassNotFoundException {
    Class<?> type = Class.forName(name, initialise, loader);
    return initialise ? initialised(type) : type;
  }

  /** The field that reflection must use in place of this one. */
  public static Field field(Field field) {
    Field moved = moved(field);
    return moved == null ? field : moved;
  }

  /** The object that reflection must use it on. */
  public static @Nullable Object target(Field field, @Nullable Object given) {
    return moved(field) == null ? given : holderOf(field.getDeclaringClass());
  }

  /** Comes before the lookup of a handle of a static field, which would miss one that has moved. */
  public static void refuseHandle(Class<?> type, String name) {
    if (HOLDERS.get(type).isPresent()) {
      SystemHooks.refuse("made a handle of the static field " + type.getName() + "." + name);
    }
  }

  private static @Nullable Field moved(Field field) {
    Optional<Holder> holder =
        Modifier.isStatic(field.getModifiers())
            ? HOLDERS.get(field.getDeclaringClass())
            : Optional.empty();
    try {
      return holder.isEmpty() ? null : holder.get().type().getField(field.getName());
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  private static @Nullable Object holderOf(Class<?> type) {
    return HOLDERS.get(type).map(holder -> holder(holder.index(), holder.type())).orElse(null);
  }
}
