package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Model;
import dev.beforehand.histories.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in models, by the names that the command line uses. */
public final class Models {
  private Models() {}

  public static List<String> names() {
    return BuiltInModel.all(null).stream().map(BuiltInModel::name).toList();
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
    for (BuiltInModel<?, ?> model : BuiltInModel.all(initial)) {
      if (model.name().equalsIgnoreCase(name.strip())) {
        if (initial != null && model.isLock()) {
          throw new InputException("model " + model.name() + " takes no initial value");
        }
        return model;
      }
    }
    throw InputException.unknown("model", name, names());
  }
}
