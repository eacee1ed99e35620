package dev.beforehand.threads.rewrite;

import static java.util.Objects.requireNonNull;

import dev.beforehand.threads.runtime.Carrier;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.security.SecureRandom;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;

/** Attaches to this JVM, defines the runtime in its boot loader, and patches the JDK. */
@SuppressWarnings("StaticAssignmentOfThrowable") // A JVM that was patched in part stays so.
public final class Agent {
  /** The runtime's classes. Their nested ones are found from them. */
  private static final List<String> RUNTIME_CLASSES =
      List.of(
          "Carrier",
          "FileHooks",
          "HashHooks",
          "HeldMonitors",
          "JdkFields",
          "MonitorHooks",
          "Program",
          "RandomHooks",
          "SimulatedThread",
          "StaticFieldHooks",
          "StaticFields",
          "SystemHooks",
          "ThreadHooks",
          "ThreadScheduler",
          "TimeHooks");

  /** Their initialisers read the clock or make pools, which must not happen within a run. */
  private static final List<String> INITIALISED_FIRST =
      List.of(
          "java.util.SplittableRandom",
          "java.util.Timer",
          "java.util.concurrent.CompletableFuture",
          "java.util.concurrent.ForkJoinPool",
          "java.util.concurrent.ThreadLocalRandom",
          "java.util.stream.AbstractTask");

  private static volatile boolean installed;
  private static volatile @Nullable Throwable failure;

  private Agent() {}

  public static boolean isInstalled() {
    return installed;
  }

  /**
   * Does its work once in a JVM.
   *
   * @throws IllegalStateException if this JVM cannot be patched
   */
  public static void install() {
    if (!installed) {
      installOnce();
    }
    if (failure != null) {
      throw new IllegalStateException(
          "cannot simulate threads on Java " + Runtime.version() + ": " + failure, failure);
    }
  }

  private static synchronized void installOnce() {
    if (installed || failure != null) {
      return;
    }
    Instrumentation instrumentation = attach();
    try {
      // Another copy of Beforehand in this JVM may have done it.
      if (!isRuntimeDefined()) {
        defineRuntime(instrumentation);
        initialiseJdk();
        patchJdk(instrumentation);
      }
      installed = true;
    } catch (ReflectiveOperationException
        | IOException
        | UnmodifiableClassException
        | RuntimeException
        | LinkageError e) {
      failure = e;
    }
  }

  private static Instrumentation attach() {
    try {
      return ByteBuddyAgent.install();
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          "simulated threads need an agent, and this JVM lets none attach. Start it with -javaagent:"
              + ByteBuddyAgent.class.getProtectionDomain().getCodeSource().getLocation().getPath(),
          e);
    }
  }

  private static boolean isRuntimeDefined() {
    try {
      bootClass("Carrier");
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static Class<?> bootClass(String name) throws ClassNotFoundException {
    return Class.forName((Bytecode.RUNTIME + name).replace('/', '.'), true, null);
  }

  /** Adding a jar to the boot class path would do too, but prints a warning and stops CDS. */
  private static void defineRuntime(Instrumentation instrumentation)
      throws ReflectiveOperationException, IOException {
    Module base = Object.class.getModule();
    Map<String, Set<Module>> exports = Map.of("jdk.internal.misc", Set.of(Agent.class.getModule()));
    instrumentation.redefineModule(base, Set.of(), exports, Map.of(), Set.of(), Map.of());
    Class<?> unsafeType = Class.forName("jdk.internal.misc.Unsafe");
    Object unsafe = unsafeType.getMethod("getUnsafe").invoke(null);
    Method define =
        unsafeType.getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class);
    List<String> names = new ArrayList<>();
    RUNTIME_CLASSES.forEach(name -> names.add(Bytecode.RUNTIME + name));
    for (int i = 0; i < names.size(); i++) {
      byte[] bytes = read(Agent.class, names.get(i));
      ClassNode type = Bytecode.parse(bytes);
      names.addAll(type.nestMembers == null ? List.of() : type.nestMembers);
      define.invoke(unsafe, null, bytes, 0, bytes.length, null, null);
    }
    Set<Module> runtime = Set.of(bootClass("Carrier").getModule());
    Map<String, Set<Module>> opens =
        Map.of("java.lang", runtime, "java.util.concurrent.locks", runtime);
    instrumentation.redefineModule(base, runtime, Map.of(), opens, Set.of(), Map.of());
    for (String name : RUNTIME_CLASSES) {
      bootClass(name);
    }
  }

  @SuppressWarnings({"ReturnValueIgnored", "JavaTimeDefaultTimeZone"}) // Only first uses matter.
  private static void initialiseJdk() throws ClassNotFoundException {
    for (String name : INITIALISED_FIRST) {
      Class.forName(name);
    }
    ZonedDateTime.now();
    Calendar.getInstance();
    UUID.randomUUID();
    new SecureRandom().nextInt();
  }

  private static void patchJdk(Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    // The JVM does not show a transformer the classes that it loads itself, so it runs once first.
    for (String name : List.of("java/lang/Thread", "java/util/Timer", "java/util/Vector")) {
      JdkPatches.patch(read(Object.class, name));
    }
    instrumentation.addTransformer(new Patcher(), true);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      String name = type.getName().replace('.', '/');
      if (JdkPatches.covers(name)
          && instrumentation.isModifiableClass(type)
          && JdkPatches.patch(read(type, name)) != null) {
        loaded.add(type);
      }
    }
    instrumentation.retransformClasses(loaded.toArray(Class<?>[]::new));
  }

  private static byte[] read(Class<?> neighbour, String name) throws IOException {
    try (InputStream in = neighbour.getResourceAsStream("/" + name + ".class")) {
      return requireNonNull(in, name).readAllBytes();
    }
  }

  private static final class Patcher implements ClassFileTransformer {
    @Override
    public byte @Nullable [] transform(
        @Nullable ClassLoader loader,
        @Nullable String name,
        @Nullable Class<?> redefined,
        @Nullable ProtectionDomain domain,
        byte[] bytes) {
      if (name == null || !JdkPatches.covers(name)) {
        return null;
      }
      Carrier.suspendSimulation();
      try {
        return JdkPatches.patch(bytes);
      } catch (RuntimeException | LinkageError e) {
        // The JVM would drop it in silence.
        failure = e;
        return null;
      } finally {
        Carrier.resumeSimulation();
      }
    }
  }
}
