package dev.beforehand.threads.rewrite;

import static dev.beforehand.threads.runtime.StaticFieldHooks.HOLDER_SUFFIX;

import dev.beforehand.threads.runtime.Carrier;
import dev.beforehand.threads.runtime.HashHooks;
import dev.beforehand.threads.runtime.Program;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;

/** Loads users' classes for the simulation. All programs share one, and so the compiled code. */
public final class SimulationLoader extends SecondLoader implements HashHooks.RewritingLoader {
  private static final Map<ClassLoader, SimulationLoader> BY_ORIGIN = new HashMap<>();

  static {
    registerAsParallelCapable();
  }

  private SimulationLoader(ClassLoader origin) {
    super(origin);
  }

  /** The loader of the calling program, or else the one for the classes of this origin. */
  public static SecondLoader of(ClassLoader origin) {
    SimulationLoader loader;
    synchronized (BY_ORIGIN) {
      loader =
          origin instanceof SimulationLoader itself
              ? itself
              : BY_ORIGIN.computeIfAbsent(origin, SimulationLoader::new);
    }
    return (SecondLoader) Program.loaderOr(loader);
  }

  @Override
  byte @Nullable [] changed(String name) {
    if (name.endsWith(HOLDER_SUFFIX)) {
      ClassNode owner = files.outline(name.substring(0, name.length() - HOLDER_SUFFIX.length()));
      return owner != null && StaticsHolders.hasHolder(owner)
          ? StaticsHolders.generate(owner, files)
          : null;
    }
    byte[] bytes = files.read(name);
    return bytes == null ? null : ClassRewriter.rewrite(bytes, files);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Carrier.suspendSimulation();
    try {
      return super.loadClass(name, resolve);
    } finally {
      Carrier.resumeSimulation();
    }
  }
}
