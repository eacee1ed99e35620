package dev.beforehand.threads.rewrite;

import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Loads users' classes so that they read the probe clock in place of the system's. */
public final class ProbeClockLoader extends SecondLoader {
  private static final String PROBE = "dev/beforehand/threads/ProbeClock";
  private static final String CLOCK = "Ljava/time/Clock;";
  private static final String ZONE = "Ljava/time/ZoneId;";
  private static final Map<ClassLoader, SecondLoader> BY_ORIGIN = new ConcurrentHashMap<>();

  /** The probe clock has methods of the same names. */
  private static final Set<String> READINGS =
      Set.of(
          "java/lang/System.currentTimeMillis",
          "java/lang/System.nanoTime",
          "java/time/Clock.system",
          "java/time/Clock.systemDefaultZone",
          "java/time/Clock.systemUTC");

  static {
    registerAsParallelCapable();
  }

  private ProbeClockLoader(ClassLoader origin) {
    super(origin);
  }

  public static SecondLoader of(ClassLoader origin) {
    return BY_ORIGIN.computeIfAbsent(origin, ProbeClockLoader::new);
  }

  @Override
  byte @Nullable [] changed(String name) {
    byte[] bytes = files.read(name);
    if (bytes == null) {
      return null;
    }
    ClassNode type = Bytecode.parse(bytes);
    Slf4jPatch.apply(type);
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof MethodInsnNode call) {
          redirect(method.instructions, call);
        } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
          redirect(dynamic.bsmArgs);
        }
      }
    }
    return Bytecode.write(type);
  }

  private static void redirect(InsnList body, MethodInsnNode call) {
    if (READINGS.contains(call.owner + "." + call.name)) {
      call.owner = PROBE;
    } else if (call.owner.startsWith("java/time/")
        && call.name.equals("now")
        && !call.desc.contains(CLOCK)) {
      // Each of these has an overload that takes a clock.
      boolean hasZone = call.desc.contains(ZONE);
      body.insertBefore(
          call,
          hasZone
              ? probe("system", "(" + ZONE + ")" + CLOCK)
              : probe("systemDefaultZone", "()" + CLOCK));
      call.desc = "(" + CLOCK + call.desc.substring(call.desc.indexOf(')'));
    } else if ((call.owner + "." + call.name + call.desc).equals("java/util/Date.<init>()V")) {
      body.insertBefore(call, probe("currentTimeMillis", "()J"));
      call.desc = "(J)V";
    }
  }

  private static void redirect(Object[] references) {
    for (int i = 0; i < references.length; i++) {
      if (references[i] instanceof Handle target) {
        String name = target.getOwner() + "." + target.getName();
        if (READINGS.contains(name)
            || (name + target.getDesc()).equals("java/time/Instant.now()Ljava/time/Instant;")) {
          references[i] =
              new Handle(H_INVOKESTATIC, PROBE, target.getName(), target.getDesc(), false);
        }
      }
    }
  }

  private static MethodInsnNode probe(String name, String descriptor) {
    return new MethodInsnNode(INVOKESTATIC, PROBE, name, descriptor);
  }
}
