package dev.beforehand.threads.rewrite;

import static dev.beforehand.threads.rewrite.Bytecode.OBJECT;
import static dev.beforehand.threads.rewrite.Bytecode.code;
import static dev.beforehand.threads.rewrite.Bytecode.hook;
import static dev.beforehand.threads.rewrite.Bytecode.op;
import static dev.beforehand.threads.runtime.StaticFieldHooks.HOLDER_SUFFIX;
import static dev.beforehand.threads.runtime.StaticFieldHooks.INDEX_FIELD;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V1_8;

import dev.beforehand.threads.rewrite.ClassFiles.DeclaredField;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Moves the static fields of a class into a generated holder, of which each program has its own
 * instance, and makes its initialiser an ordinary method. Programs are then apart, yet share
 * compiled code.
 *
 * <p>The constants of an enum stay where they are, since the JDK keeps them and messages carry
 * them. The exception is an enum of one constant with fields, which is a singleton.
 */
final class StaticsHolders {
  private static final String INITIALISER = "$initialise";
  private static final AtomicInteger COUNT = new AtomicInteger();

  private StaticsHolders() {}

  static boolean hasHolder(ClassNode type) {
    boolean isOldInterface =
        (type.access & ACC_INTERFACE) != 0 && Bytecode.majorVersion(type) < V1_8;
    if ((type.access & ACC_SYNTHETIC) != 0 || isOldInterface) {
      return false;
    }
    if (keepsConstants(type)) {
      return type.fields.stream().anyMatch(StaticsHolders::isValuesArray)
          && type.fields.stream().anyMatch(field -> isMovable(type, field));
    }
    return initialiserOf(type) != null
        || type.fields.stream().anyMatch(field -> isMovable(type, field));
  }

  static boolean keepsConstants(ClassNode type) {
    if ((type.access & ACC_ENUM) == 0) {
      return false;
    }
    long constants = type.fields.stream().filter(field -> (field.access & ACC_ENUM) != 0).count();
    return constants != 1
        || type.fields.stream().allMatch(field -> (field.access & ACC_STATIC) != 0);
  }

  private static boolean isValuesArray(FieldNode field) {
    return field.name.endsWith("$VALUES");
  }

  private static boolean isMovable(ClassNode type, FieldNode field) {
    boolean isConstant = (field.access & ACC_ENUM) != 0 || isValuesArray(field);
    return (field.access & ACC_STATIC) != 0
        && field.value == null
        && !(isConstant && keepsConstants(type));
  }

  private static @Nullable MethodNode initialiserOf(ClassNode type) {
    return ClassFiles.method(type, "<clinit>", "()V");
  }

  /** Makes a use of a static field one of the holder's field, if it has moved there. */
  static void redirect(InsnList body, FieldInsnNode use, DeclaredField declared) {
    if (!isMovable(declared.owner(), declared.field()) || !hasHolder(declared.owner())) {
      return;
    }
    body.insertBefore(use, getHolder(declared.owner()));
    if (use.getOpcode() == PUTSTATIC) {
      boolean wide = Type.getType(use.desc).getSize() == 2;
      body.insertBefore(use, wide ? code(op(DUP_X2), op(POP)) : code(op(SWAP)));
    }
    use.setOpcode(use.getOpcode() == GETSTATIC ? GETFIELD : PUTFIELD);
    use.owner = declared.owner().name + HOLDER_SUFFIX;
  }

  /** Leaves the class's initialiser to its holder, but for the part that makes enum constants. */
  static void moveInitialiser(ClassNode type) {
    MethodNode initialiser = initialiserOf(type);
    if (initialiser == null || !hasHolder(type)) {
      return;
    }
    if (keepsConstants(type)) {
      type.methods.add(takeConstants(initialiser));
    } else {
      for (MethodNode method : type.methods) {
        boolean initialises = (method.access & ACC_STATIC) != 0 || method.name.equals("<init>");
        if (initialises && method != initialiser && method.instructions.size() > 0) {
          method.instructions.insert(code(getHolder(type), op(POP)));
        }
      }
    }
    initialiser.name = INITIALISER;
    initialiser.access = ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC;
  }

  /** Compilers begin an enum's initialiser with its constants, and then the array of them. */
  private static MethodNode takeConstants(MethodNode initialiser) {
    MethodNode constants = new MethodNode(ACC_STATIC, "<clinit>", "()V", null, null);
    for (AbstractInsnNode instruction : initialiser.instructions.toArray()) {
      initialiser.instructions.remove(instruction);
      constants.instructions.add(instruction);
      if (instruction.getOpcode() == PUTSTATIC
          && ((FieldInsnNode) instruction).name.endsWith("$VALUES")) {
        break;
      }
    }
    constants.instructions.add(op(RETURN));
    initialiser.localVariables = null;
    return constants;
  }

  private static MethodInsnNode getHolder(ClassNode type) {
    String holder = type.name + HOLDER_SUFFIX;
    return new MethodInsnNode(INVOKESTATIC, holder, "get", "()L" + holder + ";");
  }

  static byte[] generate(ClassNode type, ClassFiles files) {
    String name = type.name + HOLDER_SUFFIX;
    int index = COUNT.getAndIncrement();
    ClassNode holder = new ClassNode();
    String[] interfaces = {"java/lang/Runnable"};
    holder.visit(V11, ACC_PUBLIC | ACC_FINAL | ACC_SYNTHETIC, name, null, OBJECT, interfaces);
    holder.visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, INDEX_FIELD, "I", null, index);
    for (FieldNode field : type.fields) {
      if (isMovable(type, field)) {
        holder.visitField(ACC_PUBLIC, field.name, field.desc, null, null);
      }
    }
    addMethod(holder, 0, "<init>", "()V")
        .add(
            code(
                new VarInsnNode(ALOAD, 0),
                new MethodInsnNode(INVOKESPECIAL, OBJECT, "<init>", "()V"),
                op(RETURN)));
    addMethod(holder, ACC_STATIC, "get", getHolder(type).desc)
        .add(
            code(
                new LdcInsnNode(index),
                new LdcInsnNode(Type.getObjectType(name)),
                hook("StaticFieldHooks.holder(ILjava/lang/Class;)Ljava/lang/Object;"),
                new TypeInsnNode(CHECKCAST, name),
                op(ARETURN)));
    InsnList run = addMethod(holder, 0, "run", "()V");
    ClassNode parent = files.outline(type.superName);
    while (parent != null && !hasHolder(parent)) {
      parent = files.outline(parent.superName);
    }
    if (parent != null) {
      run.add(code(getHolder(parent), op(POP)));
    }
    if (initialiserOf(type) != null) {
      boolean isInterface = (type.access & ACC_INTERFACE) != 0;
      run.add(new MethodInsnNode(INVOKESTATIC, type.name, INITIALISER, "()V", isInterface));
    }
    run.add(op(RETURN));
    return Bytecode.write(holder);
  }

  private static InsnList addMethod(ClassNode type, int access, String name, String descriptor) {
    MethodNode method = new MethodNode(ACC_PUBLIC | access, name, descriptor, null, null);
    type.methods.add(method);
    return method.instructions;
  }
}
