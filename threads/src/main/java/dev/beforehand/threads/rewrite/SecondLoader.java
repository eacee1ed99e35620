package dev.beforehand.threads.rewrite;

import org.jspecify.annotations.Nullable;

/** Loads users' classes a second time, changed. All others, and resources, come from the origin. */
public abstract class SecondLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  final ClassFiles files;

  SecondLoader(ClassLoader origin) {
    super(origin);
    this.files = new ClassFiles(origin);
  }

  /** The changed class of this internal name, or null if it is not a user's. */
  abstract byte @Nullable [] changed(String name);

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      byte[] bytes = changed(name.replace('.', '/'));
      // With no code source, coverage tools such as JaCoCo leave the class alone.
      return bytes == null
          ? getParent().loadClass(name)
          : defineClass(name, bytes, 0, bytes.length);
    }
  }
}
