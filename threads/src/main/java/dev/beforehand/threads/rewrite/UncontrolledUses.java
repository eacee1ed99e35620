package dev.beforehand.threads.rewrite;

import static java.util.Map.entry;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes code tell when it uses something that the seed does not decide. Most such uses are
 * harmless, but they are the first suspects when two runs differ.
 */
final class UncontrolledUses {
  private static final String FILE = "opened a real file";

  /** By class, or by class and method. */
  private static final Map<String, String> CALLS =
      Map.ofEntries(
          entry("java/io/FileOutputStream.<init>", FILE),
          entry("java/io/FileWriter.<init>", FILE),
          entry("java/io/RandomAccessFile.<init>", FILE),
          entry("java/io/File.toPath", FILE),
          entry("java/io/File.createTempFile", FILE),
          entry("java/nio/file/Files.createTempDirectory", FILE),
          entry("java/nio/file/Files.createTempFile", FILE),
          entry("java/lang/Runtime.freeMemory", "asked for the free memory"),
          entry(
              "java/util/logging/Logger.addHandler",
              "added a handler to a logger, which all nodes share"),
          entry("java/lang/ref/SoftReference.<init>", "made a soft reference"),
          entry("java/lang/ref/WeakReference.<init>", "made a weak reference"),
          entry("java/util/WeakHashMap.<init>", "made a WeakHashMap"),
          entry("java/lang/management/ManagementFactory", "used the JVM's management beans"));

  private UncontrolledUses() {}

  static void mark(ClassNode type, MethodNode method) {
    int line = 0;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      line = instruction instanceof LineNumberNode number ? number.line : line;
      String what = describe(type, method, instruction);
      if (what != null) {
        method.instructions.insertBefore(
            instruction,
            Bytecode.code(
                new LdcInsnNode(what + " (at " + type.sourceFile + ":" + line + ")"),
                Bytecode.hook("SystemHooks.noteUncontrolled(Ljava/lang/String;)V")));
      }
    }
  }

  private static @Nullable String describe(
      ClassNode type, MethodNode method, AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call && call.owner.startsWith("java/")) {
      return CALLS.getOrDefault(call.owner + "." + call.name, CALLS.get(call.owner));
    }
    boolean changesConstant =
        instruction.getOpcode() == PUTFIELD
            && ((FieldInsnNode) instruction).owner.equals(type.name)
            && !method.name.equals("<init>")
            && StaticsHolders.keepsConstants(type);
    return changesConstant ? "changed a field of an enum constant, which all nodes share" : null;
  }
}
