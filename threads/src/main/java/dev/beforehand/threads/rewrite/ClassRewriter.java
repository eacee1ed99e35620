package dev.beforehand.threads.rewrite;

import static dev.beforehand.threads.rewrite.Bytecode.CONCURRENT;
import static dev.beforehand.threads.rewrite.Bytecode.OBJECT;
import static dev.beforehand.threads.rewrite.Bytecode.code;
import static dev.beforehand.threads.rewrite.Bytecode.hook;
import static dev.beforehand.threads.rewrite.Bytecode.op;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.V1_5;

import dev.beforehand.threads.rewrite.ClassFiles.DeclaredField;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites one class of a user or a library for the simulation. */
final class ClassRewriter {
  static final String HASH_FIELD = "$hash";

  private static final String ENTER = "MonitorHooks.enter(Ljava/lang/Object;)V";
  private static final String EXIT = "MonitorHooks.exit()V";
  private static final String MAY_SWITCH = "ThreadHooks.maySwitch()V";
  private static final String OPENED = "SystemHooks.opened(Ljava/lang/AutoCloseable;)V";
  private static final Set<String> FILE_CLASSES =
      Set.of(
          "java/io/FileInputStream",
          "java/io/FileOutputStream",
          "java/io/FileReader",
          "java/io/FileWriter",
          "java/io/RandomAccessFile");
  private static final Set<String> FILE_OPENERS =
      Set.of(
          "java/nio/channels/FileChannel.open",
          "java/nio/file/Files.newBufferedReader",
          "java/nio/file/Files.newBufferedWriter",
          "java/nio/file/Files.newByteChannel",
          "java/nio/file/Files.newInputStream",
          "java/nio/file/Files.newOutputStream");
  private static final Set<String> STATIC_HANDLES =
      Set.of("findStaticVarHandle", "findStaticGetter", "findStaticSetter");

  private final ClassNode type;
  private final ClassFiles files;

  private ClassRewriter(ClassNode type, ClassFiles files) {
    this.type = type;
    this.files = files;
  }

  static byte[] rewrite(byte[] bytes, ClassFiles files) {
    ClassNode type = Bytecode.parse(bytes);
    if (Bytecode.majorVersion(type) < V1_5) {
      // Older classes may have no class literals.
      type.version = V1_5;
    }
    Slf4jPatch.apply(type);
    StaticsHolders.moveInitialiser(type);
    ClassRewriter rewriter = new ClassRewriter(type, files);
    for (MethodNode method : type.methods) {
      if (method.instructions.size() > 0) {
        rewriter.rewrite(method);
      }
    }
    rewriter.addHashCode();
    return Bytecode.write(type);
  }

  private void rewrite(MethodNode method) {
    UncontrolledUses.mark(type, method);
    CallRedirects.apply(method, files::declaringClass);
    Bytecode.guardHandlers(method);
    rewriteInstructions(method);
    if ((method.access & ACC_SYNCHRONIZED) != 0) {
      method.access &= ~ACC_SYNCHRONIZED;
      AbstractInsnNode monitor =
          (method.access & ACC_STATIC) != 0
              ? new LdcInsnNode(Type.getObjectType(type.name))
              : new VarInsnNode(ALOAD, 0);
      Bytecode.surround(type, method, code(monitor, hook(ENTER)), () -> hook(EXIT));
    }
    if (method.name.equals("<clinit>")) {
      Bytecode.suspendSimulationIn(type, method);
    }
  }

  private void rewriteInstructions(MethodNode method) {
    InsnList body = method.instructions;
    Set<LabelNode> passed = new HashSet<>();
    Deque<TypeInsnNode> unconstructed = new ArrayDeque<>();
    for (AbstractInsnNode instruction : body.toArray()) {
      if (instruction instanceof LabelNode label) {
        passed.add(label);
      } else if (instruction instanceof JumpInsnNode jump && passed.contains(jump.label)) {
        body.insertBefore(jump, hook("ThreadHooks.beforeLoop()V"));
      } else if (instruction.getOpcode() == MONITORENTER) {
        body.set(instruction, hook(ENTER));
      } else if (instruction.getOpcode() == MONITOREXIT) {
        body.insert(instruction, hook(EXIT));
        body.set(instruction, op(POP));
      } else if (instruction instanceof FieldInsnNode use) {
        rewriteField(body, use);
      } else if (instruction.getOpcode() == NEW) {
        unconstructed.push((TypeInsnNode) instruction);
      } else if (instruction instanceof MethodInsnNode call) {
        if (!call.name.equals("<init>")) {
          rewriteCall(method, call);
        } else if (!unconstructed.isEmpty() && unconstructed.peek().desc.equals(call.owner)) {
          rewriteConstruction(body, unconstructed.pop(), call);
        }
      }
    }
  }

  private void rewriteField(InsnList body, FieldInsnNode use) {
    DeclaredField declared = files.resolve(use);
    if (declared != null) {
      if ((declared.field().access & ACC_VOLATILE) != 0) {
        body.insertBefore(use, hook(MAY_SWITCH));
      }
      StaticsHolders.redirect(body, use, declared);
    }
  }

  private static void rewriteConstruction(InsnList body, TypeInsnNode made, MethodInsnNode call) {
    if (call.owner.equals(OBJECT)) {
      made.desc = Bytecode.RUNTIME + "HashHooks$PlainObject";
      call.owner = made.desc;
    } else if (FILE_CLASSES.contains(call.owner)
        && made.getNext().getOpcode() == DUP
        && !call.desc.contains("FileDescriptor")) {
      body.insert(call, code(op(DUP), hook(OPENED)));
    }
  }

  private static void rewriteCall(MethodNode method, MethodInsnNode call) {
    InsnList body = method.instructions;
    String target = call.owner + "." + call.name;
    if (call.owner.startsWith(CONCURRENT) && !call.owner.endsWith("TimeUnit")) {
      body.insertBefore(call, hook(MAY_SWITCH));
    } else if (call.getOpcode() == INVOKESPECIAL && target.equals(OBJECT + ".hashCode")) {
      body.set(call, hook("HashHooks.identityHashCode(Ljava/lang/Object;)I"));
    } else if (FILE_OPENERS.contains(target)) {
      body.insert(call, code(op(DUP), hook(OPENED)));
    } else if (target.equals("java/lang/Class.forName") && Type.getArgumentCount(call.desc) == 1) {
      body.insert(call, hook("StaticFieldHooks.initialised(Ljava/lang/Class;)Ljava/lang/Class;"));
    } else if (call.owner.equals("java/lang/reflect/Field")
        && call.desc.startsWith("(Ljava/lang/Object;")
        && !call.name.equals("equals")) {
      rewriteReflection(method, call);
    } else if (call.owner.equals("java/lang/invoke/MethodHandles$Lookup")
        && STATIC_HANDLES.contains(call.name)) {
      // The last argument is put aside, so that the hook gets the class and the name.
      int spare = method.maxLocals;
      body.insertBefore(
          call,
          code(
              new VarInsnNode(ASTORE, spare),
              op(DUP2),
              hook("StaticFieldHooks.refuseHandle(Ljava/lang/Class;Ljava/lang/String;)V"),
              new VarInsnNode(ALOAD, spare)));
    }
  }

  /** Swaps the field and its object. The call itself stays, since it checks who makes it. */
  private static void rewriteReflection(MethodNode method, MethodInsnNode call) {
    String field = "Ljava/lang/reflect/Field;";
    InsnList swap =
        code(
            op(SWAP),
            op(DUP_X1),
            op(SWAP),
            hook("StaticFieldHooks.target(" + field + "Ljava/lang/Object;)Ljava/lang/Object;"),
            op(SWAP),
            hook("StaticFieldHooks.field(" + field + ")" + field),
            op(SWAP));
    Type[] arguments = Type.getArgumentTypes(call.desc);
    if (arguments.length == 2) {
      swap.insert(new VarInsnNode(arguments[1].getOpcode(ISTORE), method.maxLocals));
      swap.add(new VarInsnNode(arguments[1].getOpcode(ILOAD), method.maxLocals));
    }
    method.instructions.insertBefore(call, swap);
  }

  /** Gives a seeded hash code to the topmost of a user's classes that would use the JVM's. */
  private void addHashCode() {
    if ((type.access & ACC_INTERFACE) != 0
        || ClassFiles.method(type, "hashCode", "()I") != null
        || files.outline(type.superName) != null
        || !inheritsIdentityHash()) {
      return;
    }
    type.visitField(ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC, HASH_FIELD, "I", null, null);
    MethodNode method = new MethodNode(ACC_PUBLIC | ACC_SYNTHETIC, "hashCode", "()I", null, null);
    method.instructions =
        code(
            new VarInsnNode(ALOAD, 0),
            op(DUP),
            new FieldInsnNode(GETFIELD, type.name, HASH_FIELD, "I"),
            hook("HashHooks.keepOrDraw(I)I"),
            op(DUP_X1),
            new FieldInsnNode(PUTFIELD, type.name, HASH_FIELD, "I"),
            op(IRETURN));
    type.methods.add(method);
  }

  private boolean inheritsIdentityHash() {
    try {
      Class<?> parent = Class.forName(type.superName.replace('/', '.'), false, files.origin());
      return parent.getMethod("hashCode").getDeclaringClass() == Object.class;
    } catch (ReflectiveOperationException e) {
      // The JVM will tell of the missing class.
      return false;
    }
  }
}
