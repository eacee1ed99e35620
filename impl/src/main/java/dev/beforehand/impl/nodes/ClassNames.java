package dev.beforehand.impl.nodes;

/** Names for the classes of messages and tasks that are the same in every JVM. */
final class ClassNames {
  private ClassNames() {}

  /** Whether the class is that of a lambda or is anonymous. */
  static boolean isNameless(Class<?> type) {
    return type.isHidden() || type.isAnonymousClass();
  }

  /** The class, or if it has no name, the outermost class in which it is written. */
  static Class<?> named(Class<?> type) {
    return isNameless(type) ? type.getNestHost() : type;
  }
}
