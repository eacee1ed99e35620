package dev.beforehand.threads.rewrite;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Binds a second copy of SLF4J to our bridge, so that the user's backend does not start again. */
final class Slf4jPatch {
  private static final String FACTORY = "org/slf4j/ILoggerFactory";

  private Slf4jPatch() {}

  static void apply(ClassNode type) {
    MethodNode method =
        type.name.equals("org/slf4j/LoggerFactory")
            ? ClassFiles.method(type, "getILoggerFactory", "()L" + FACTORY + ";")
            : null;
    if (method != null) {
      method.tryCatchBlocks.clear();
      method.localVariables = null;
      method.instructions =
          Bytecode.code(
              new LdcInsnNode(Type.getObjectType(FACTORY)),
              new MethodInsnNode(
                  INVOKESTATIC,
                  "dev/beforehand/threads/Slf4jBridge",
                  "loggerFactory",
                  "(Ljava/lang/Class;)Ljava/lang/Object;"),
              new TypeInsnNode(CHECKCAST, FACTORY),
              Bytecode.op(ARETURN));
    }
  }
}
