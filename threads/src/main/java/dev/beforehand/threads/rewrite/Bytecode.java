package dev.beforehand.threads.rewrite;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V1_6;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** The edits that users' classes and the JDK's have in common. */
final class Bytecode {
  /** The runtime is named in strings, since a class literal could load it too early. */
  static final String RUNTIME = "dev/beforehand/threads/runtime/";

  static final String OBJECT = "java/lang/Object";
  static final String THREAD = "java/lang/Thread";
  static final String CONCURRENT = "java/util/concurrent/";

  private Bytecode() {}

  static ClassNode parse(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, ClassReader.EXPAND_FRAMES);
    return type;
  }

  static byte[] write(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** A call of the hook that is written as in {@code TimeHooks.nanoTime()J}. */
  static MethodInsnNode hook(String hook) {
    int dot = hook.indexOf('.');
    int parenthesis = hook.indexOf('(');
    return new MethodInsnNode(
        INVOKESTATIC,
        RUNTIME + hook.substring(0, dot),
        hook.substring(dot + 1, parenthesis),
        hook.substring(parenthesis));
  }

  static InsnList code(AbstractInsnNode... instructions) {
    InsnList code = new InsnList();
    for (AbstractInsnNode instruction : instructions) {
      code.add(instruction);
    }
    return code;
  }

  static InsnNode op(int opcode) {
    return new InsnNode(opcode);
  }

  static boolean isReturn(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= IRETURN && instruction.getOpcode() <= RETURN;
  }

  static int majorVersion(ClassNode type) {
    return type.version & 0xFFFF;
  }

  /** Makes the method {@code before; try { body } finally { after }}. */
  static void surround(
      ClassNode type, MethodNode method, InsnList before, Supplier<AbstractInsnNode> after) {
    InsnList body = method.instructions;
    for (AbstractInsnNode instruction : body.toArray()) {
      if (isReturn(instruction)) {
        body.insertBefore(instruction, after.get());
      }
    }
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    body.insert(start);
    body.insert(before);
    body.add(handler);
    if (majorVersion(type) >= V1_6) {
      body.add(new FrameNode(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
    }
    body.add(code(after.get(), op(ATHROW)));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
  }

  /** Makes the method run as on a real thread. */
  static void suspendSimulationIn(ClassNode type, MethodNode method) {
    surround(
        type,
        method,
        code(hook("Carrier.suspendSimulation()V")),
        () -> hook("Carrier.resumeSimulation()V"));
  }

  /** Makes each exception handler throw again at once if its program has stopped. */
  static void guardHandlers(MethodNode method) {
    InsnList body = method.instructions;
    Map<LabelNode, LabelNode> afterGuard = new HashMap<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      afterGuard.computeIfAbsent(
          block.handler,
          handler -> {
            LabelNode after = new LabelNode();
            body.insertBefore(
                firstInstruction(handler), code(hook("ThreadHooks.beforeHandler()V"), after));
            return after;
          });
    }
    // The range of a finally covers its own handler, which would then catch its guard for ever.
    List<TryCatchBlockNode> blocks = new ArrayList<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      int start = body.indexOf(firstInstruction(block.start));
      int guard = body.indexOf(firstInstruction(block.handler));
      if (guard < start || guard >= body.indexOf(block.end)) {
        blocks.add(block);
        continue;
      }
      if (start < guard) {
        blocks.add(new TryCatchBlockNode(block.start, block.handler, block.handler, block.type));
      }
      blocks.add(
          new TryCatchBlockNode(
              afterGuard.get(block.handler), block.end, block.handler, block.type));
    }
    method.tryCatchBlocks = blocks;
  }

  private static AbstractInsnNode firstInstruction(LabelNode label) {
    AbstractInsnNode instruction = label;
    while (instruction.getOpcode() < 0) {
      instruction = instruction.getNext();
    }
    return instruction;
  }
}
