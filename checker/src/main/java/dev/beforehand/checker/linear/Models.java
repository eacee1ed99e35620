package dev.beforehand.checker.linear;

import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.KeyValueModel;
import dev.beforehand.checker.linear.models.MultiRegisterModel;
import dev.beforehand.checker.linear.models.MutexModel;
import dev.beforehand.checker.linear.models.OwnedMutexModel;
import dev.beforehand.checker.linear.models.RegisterModel;
import dev.beforehand.histories.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in models. */
public final class Models {
  private Models() {}

  /** Where several know the same operations, the first is the one that those operations name. */
  public static List<BuiltInModel<?, ?>> all(@Nullable Object initial) {
    Object value = CallReader.plain(initial);
    return List.of(
        new RegisterModel("register", value, "read", "write"),
        new RegisterModel("cas-register", value, "read", "write", "cas"),
        new MultiRegisterModel(value),
        new KeyValueModel(value),
        new MutexModel(),
        new OwnedMutexModel("owned-mutex", false),
        new OwnedMutexModel("reentrant-mutex", true));
  }

  public static List<String> names() {
    return all(null).stream().map(BuiltInModel::name).toList();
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
    for (BuiltInModel<?, ?> model : all(initial)) {
      if (model.name().equalsIgnoreCase(name.strip())) {
        if (initial != null && isLock(model)) {
          throw new InputException("model " + model.name() + " takes no initial value");
        }
        return model;
      }
    }
    throw InputException.unknown("model", name, names());
  }

  public static boolean isLock(Model<?, ?> model) {
    return model instanceof MutexModel || model instanceof OwnedMutexModel;
  }
}
