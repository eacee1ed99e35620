package dev.beforehand.checker.linear;

import dev.beforehand.histories.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in models. */
public final class Models {
  private Models() {}

  /** Where several know the same operations, the first is the one that those operations name. */
  static List<BuiltIn<?, ?>> all(@Nullable Object initial) {
    Object value = Calls.plain(initial);
    return List.of(
        new Register("register", value, "read", "write"),
        new Register("cas-register", value, "read", "write", "cas"),
        new MultiRegister(value),
        new KeyValue(value),
        new Mutex(),
        new OwnedMutex("owned-mutex", false),
        new OwnedMutex("reentrant-mutex", true));
  }

  public static List<String> names() {
    return all(null).stream().map(BuiltIn::name).toList();
  }

  /**
   * The model of this name, in any letter case.
   *
   * @throws InputException if there is none
   */
  public static Model<?, ?> named(String name) {
    return named(name, null);
  }

  /**
   * The model of this name, with each register or key starting at {@code initial}.
   *
   * @throws InputException if there is none, or if it is a lock and {@code initial} is not null
   */
  public static Model<?, ?> named(String name, @Nullable Object initial) {
    for (BuiltIn<?, ?> model : all(initial)) {
      if (model.name().equalsIgnoreCase(name.strip())) {
        if (initial != null && isLock(model)) {
          throw new InputException("model " + model.name() + " takes no initial value");
        }
        return model;
      }
    }
    throw InputException.unknown("model", name, names());
  }

  static boolean isLock(Model<?, ?> model) {
    return model instanceof Mutex || model instanceof OwnedMutex;
  }
}
