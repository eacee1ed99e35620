package dev.beforehand.threads.rewrite;

import static dev.beforehand.threads.rewrite.Bytecode.CONCURRENT;
import static dev.beforehand.threads.rewrite.Bytecode.THREAD;
import static dev.beforehand.threads.rewrite.Bytecode.code;
import static dev.beforehand.threads.rewrite.Bytecode.hook;
import static dev.beforehand.threads.rewrite.Bytecode.op;
import static java.util.Map.entry;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP2_X1;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INTEGER;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The changes to the JDK's own classes. They are loaded already, so only the bodies of methods may
 * change, and real threads go on using them.
 */
final class JdkPatches {
  private static final String OBJECT_FILTER = "(Ljava/lang/Object;)Ljava/lang/Object;";

  /** The classes, by the start of their names, that are patched throughout. */
  private static final List<String> THROUGHOUT =
      List.of(
          CONCURRENT,
          "java/io/Buffered",
          "java/io/Piped",
          "java/io/Print",
          "java/lang/ThreadLocal",
          "java/lang/ref/ReferenceQueue",
          "java/time/Clock",
          "java/util/Collections$Synchronized",
          "java/util/Date",
          "java/util/GregorianCalendar",
          "java/util/HashMap",
          "java/util/Hashtable",
          "java/util/IdentityHashMap",
          "java/util/ImmutableCollections$",
          "java/util/Random",
          "java/util/SplittableRandom",
          "java/util/Timer",
          "java/util/Vector",
          "java/util/logging/StreamHandler",
          "java/util/zip/ZipOutputStream",
          "jdk/internal/random/",
          "jdk/random/",
          "sun/nio/cs/Stream",
          "sun/util/locale/provider/CalendarProviderImpl");

  /** The classes of which only the methods that are named below are patched. */
  private static final Set<String> IN_PART =
      Set.of(
          THREAD,
          "java/lang/Enum",
          "java/lang/ProcessBuilder",
          "java/lang/Runtime",
          "java/lang/System",
          "java/lang/ThreadBuilders",
          "java/lang/ThreadGroup",
          "java/net/InetAddress",
          "java/nio/channels/spi/AbstractSelector",
          "java/security/SecureRandom",
          "sun/nio/ch/Net",
          "sun/nio/ch/UnixDomainSockets");

  private static final Map<String, String> REFUSED =
      Map.of(
          "sun/nio/ch/Net.socket",
          "opened a real socket",
          "sun/nio/ch/Net.serverSocket",
          "opened a real socket",
          "sun/nio/ch/UnixDomainSockets.socket",
          "opened a real socket",
          "java/nio/channels/spi/AbstractSelector.<init>",
          "opened a selector for real sockets",
          "java/lang/ProcessBuilder.start",
          "started a process",
          "java/lang/ThreadGroup.interrupt",
          "interrupted a ThreadGroup",
          "java/lang/Runtime.exit",
          "called System.exit",
          "java/lang/Runtime.halt",
          "called Runtime.halt");

  /**
   * A hook that is called first, with the local variables of these numbers. The method returns
   * there if the hook gives true or an object.
   */
  private record Prologue(String hook, List<Integer> locals) {
    Prologue(String hook, Integer... locals) {
      this(hook, List.of(locals));
    }
  }

  private static final Map<String, Prologue> PROLOGUES =
      Map.ofEntries(
          entry(THREAD + ".start", new Prologue("ThreadHooks.start(Ljava/lang/Thread;)Z", 0)),
          entry(
              THREAD + ".interrupt",
              new Prologue("ThreadHooks.beforeInterrupt(Ljava/lang/Thread;)V", 0)),
          entry(
              THREAD + ".setDefaultUncaughtExceptionHandler",
              new Prologue(
                  "SystemHooks.setDefaultHandler(Ljava/lang/Thread$UncaughtExceptionHandler;)Z",
                  0)),
          entry(
              "java/lang/ThreadBuilders.newVirtualThread",
              new Prologue(
                  "ThreadHooks.newVirtualThread(Ljava/lang/String;Ljava/lang/Runnable;)Ljava/lang/Thread;",
                  1,
                  3)),
          entry("java/lang/Runtime.addShutdownHook", new Prologue("ThreadHooks.isSimulated()Z")),
          entry(
              CONCURRENT + "ThreadLocalRandom.localInit",
              new Prologue("ThreadHooks.isSimulated()Z")),
          entry(
              "java/security/SecureRandom.nextBytes",
              new Prologue("RandomHooks.nextBytes([B)Z", 1)),
          entry(
              "java/security/SecureRandom.generateSeed",
              new Prologue("RandomHooks.generateSeed(I)[B", 1)),
          entry(
              "java/net/InetAddress.getLocalHost",
              new Prologue("SystemHooks.localHost()Ljava/net/InetAddress;")),
          entry(
              "java/net/InetAddress.getHostFromNameService",
              new Prologue("SystemHooks.hostName(Ljava/net/InetAddress;)Ljava/lang/String;", 0)),
          entry(
              "java/net/InetAddress.getAllByName0",
              new Prologue("SystemHooks.beforeNameLookup(Ljava/lang/String;)V", 0)));

  /**
   * The hooks that get the value of a static field, or the result of a call, and give their own.
   */
  private static final Map<String, String> FILTERS =
      Map.ofEntries(
          entry("common", "SystemHooks.commonPool" + OBJECT_FILTER),
          entry("ASYNC_POOL", "SystemHooks.commonPool" + OBJECT_FILTER),
          entry("delayer", "SystemHooks.delayer" + OBJECT_FILTER),
          entry("props", "SystemHooks.properties" + OBJECT_FILTER),
          entry("poolNumber", "SystemHooks.poolCounter" + OBJECT_FILTER),
          entry("nextSerialNumber", "SystemHooks.timerCounter" + OBJECT_FILTER),
          entry("defaultGen", "RandomHooks.seedSource" + OBJECT_FILTER),
          entry("SALT32L", "RandomHooks.salt(J)J"),
          entry("REVERSE", "RandomHooks.isReversed(Z)Z"),
          entry("java/util/Random.seedUniquifier", "RandomHooks.seed(J)J"),
          entry(THREAD + ".nextThreadNum", "SystemHooks.threadNumber(I)I"),
          entry(THREAD + "$ThreadNumbering.next", "SystemHooks.threadNumber(I)I"),
          entry(
              "jdk/internal/access/JavaLangAccess.currentCarrierThread",
              "ThreadHooks.simulatedOr(Ljava/lang/Thread;)Ljava/lang/Thread;"),
          entry(
              "java/lang/ref/Cleaner.register",
              "SystemHooks.registered(Ljava/lang/ref/Cleaner$Cleanable;)Ljava/lang/ref/Cleaner$Cleanable;"));

  /** The methods of those that are patched in part, whose bodies are patched too. */
  private static final Set<String> WHOLE_METHODS =
      Set.of(
          THREAD + ".<init>",
          THREAD + ".genThreadName",
          THREAD + ".interrupted",
          THREAD + ".getStackTrace",
          "java/lang/System.getProperties",
          "java/lang/System.getProperty",
          "java/lang/System.setProperty",
          "java/lang/System.clearProperty");

  private static final Set<String> HASH_TABLES =
      Set.of("java/util/HashMap", "java/util/Hashtable", CONCURRENT + "ConcurrentHashMap");

  private JdkPatches() {}

  static boolean covers(String name) {
    for (String start : THROUGHOUT) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return IN_PART.contains(name) || FilePatches.covers(name);
  }

  /** The patched class, or null if it needs no change. */
  static byte @Nullable [] patch(byte[] bytes) {
    ClassNode type = Bytecode.parse(bytes);
    boolean changed = false;
    for (MethodNode method : type.methods) {
      int size = method.instructions.size();
      if (size > 0 && !method.name.equals("<clinit>")) {
        if (FilePatches.covers(type.name)) {
          FilePatches.apply(type, method);
        } else if (!IN_PART.contains(type.name)
            || WHOLE_METHODS.contains(type.name + "." + method.name)) {
          changed |= patchBody(type, method);
        }
        patchEntryAndExit(type, method);
        changed |= method.instructions.size() != size;
      }
    }
    return changed ? Bytecode.write(type) : null;
  }

  /** Returns whether it replaced an instruction. It may also add some. */
  private static boolean patchBody(ClassNode type, MethodNode method) {
    boolean replaced = CallRedirects.apply(method, (owner, name, descriptor) -> owner);
    boolean locks = false;
    InsnList body = method.instructions;
    for (AbstractInsnNode instruction : body.toArray()) {
      int opcode = instruction.getOpcode();
      if (opcode == MONITORENTER || opcode == MONITOREXIT) {
        locks = true;
        patchMonitor(type, body, instruction);
      } else if (opcode == GETSTATIC && instruction instanceof FieldInsnNode field) {
        filter(body, field, field.name, Type.getType(field.desc));
      } else if (instruction instanceof MethodInsnNode call) {
        replaced |= patchCall(type, body, call);
      }
    }
    if ((method.access & ACC_SYNCHRONIZED) != 0) {
      AbstractInsnNode monitor =
          (method.access & ACC_STATIC) != 0
              ? new LdcInsnNode(Type.getObjectType(type.name))
              : new VarInsnNode(ALOAD, 0);
      Bytecode.surround(
          type,
          method,
          code(monitor, hook("MonitorHooks.entered(Ljava/lang/Object;)V")),
          () -> hook("MonitorHooks.leaving()V"));
    } else if (!locks && type.name.startsWith(CONCURRENT) && catchesErrors(method)) {
      Bytecode.guardHandlers(method);
    }
    return replaced;
  }

  private static boolean catchesErrors(MethodNode method) {
    for (var block : method.tryCatchBlocks) {
      if (block.type == null || !block.type.endsWith("Exception")) {
        return true;
      }
    }
    return false;
  }

  private static void patchMonitor(ClassNode type, InsnList body, AbstractInsnNode instruction) {
    boolean enters = instruction.getOpcode() == MONITORENTER;
    if (type.name.startsWith("java/util/Timer")) {
      String name = enters ? "MonitorHooks.enterInstead" : "MonitorHooks.exitInstead";
      body.insertBefore(instruction, hook(name + OBJECT_FILTER));
    } else if (enters) {
      body.insertBefore(
          instruction, code(op(DUP), hook("MonitorHooks.enterAtOnce(Ljava/lang/Object;)V")));
    } else {
      // Within the range of the monitor's handler, the JIT would refuse to compile the method.
      AbstractInsnNode last = instruction.getNext() instanceof LabelNode end ? end : instruction;
      body.insert(last, hook("MonitorHooks.exit()V"));
    }
  }

  private static boolean patchCall(ClassNode type, InsnList body, MethodInsnNode call) {
    String target = call.owner + "." + call.name;
    switch (target) {
      case "jdk/internal/misc/Unsafe.park" ->
          // From (absolute, time) to (absolute, time, absolute).
          body.insertBefore(
              call, code(op(DUP2_X1), op(POP2), op(DUP_X2), hook("ThreadHooks.park(JZ)J")));
      case "jdk/internal/misc/Unsafe.unpark" ->
          body.insertBefore(call, hook("ThreadHooks.unpark" + OBJECT_FILTER));
      case "jdk/internal/misc/VM.getNanoTimeAdjustment" -> {
        body.insertBefore(call, op(DUP2));
        body.insert(call, hook("TimeHooks.nanosSince(JJ)J"));
      }
      case CONCURRENT + "BlockingQueue.poll" -> {
        if (type.name.equals(CONCURRENT + "ThreadPoolExecutor") && !call.desc.startsWith("()")) {
          body.set(
              call, hook("ThreadHooks.pollForWork(L" + call.owner + ";" + call.desc.substring(1)));
          return true;
        }
      }
      case "java/lang/Object.hashCode" -> {
        if (HASH_TABLES.contains(type.name)) {
          body.set(call, hook("HashHooks.hashOfKey(Ljava/lang/Object;)I"));
          return true;
        }
      }
      default -> filter(body, call, target, Type.getReturnType(call.desc));
    }
    return false;
  }

  private static void filter(InsnList body, AbstractInsnNode source, String name, Type value) {
    String filter = FILTERS.get(name);
    if (filter != null) {
      InsnList after = code(hook(filter));
      if (filter.endsWith(OBJECT_FILTER)) {
        after.add(new TypeInsnNode(CHECKCAST, value.getInternalName()));
      }
      body.insert(source, after);
    }
  }

  private static void patchEntryAndExit(ClassNode type, MethodNode method) {
    String name = type.name + "." + method.name;
    String refused = REFUSED.get(name);
    Prologue prologue = PROLOGUES.get(name);
    if (refused != null) {
      method.instructions.insert(
          code(new LdcInsnNode(refused), hook("SystemHooks.refuse(Ljava/lang/String;)V")));
    } else if (prologue != null) {
      method.instructions.insert(codeOf(prologue, type, method));
    } else if (name.equals(THREAD + ".<init>")) {
      beforeReturns(method, "ThreadHooks.constructed(Ljava/lang/Thread;)V");
    } else if (name.equals(CONCURRENT + "ForkJoinPool.awaitWork")) {
      Bytecode.surround(
          type,
          method,
          code(hook("ThreadHooks.beginIdling()V")),
          () -> hook("ThreadHooks.endIdling()V"));
    } else if (name.equals("java/lang/Enum.hashCode")) {
      beforeReturns(method, "HashHooks.hashOfEnum(ILjava/lang/Enum;)I");
    }
  }

  private static void beforeReturns(MethodNode method, String hookOfThis) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (Bytecode.isReturn(instruction)) {
        method.instructions.insertBefore(
            instruction, code(new VarInsnNode(ALOAD, 0), hook(hookOfThis)));
      }
    }
  }

  private static InsnList codeOf(Prologue prologue, ClassNode type, MethodNode method) {
    MethodInsnNode call = hook(prologue.hook());
    Type[] arguments = Type.getArgumentTypes(call.desc);
    InsnList code = new InsnList();
    for (int i = 0; i < arguments.length; i++) {
      code.add(new VarInsnNode(arguments[i].getOpcode(ILOAD), prologue.locals().get(i)));
    }
    code.add(call);
    Type result = Type.getReturnType(call.desc);
    LabelNode usual = new LabelNode();
    if (result.getSort() == Type.BOOLEAN) {
      code.add(code(new JumpInsnNode(IFEQ, usual), op(RETURN), usual));
      code.add(code(firstFrame(type, method), op(NOP)));
    } else if (result.getSort() != Type.VOID) {
      code.add(code(op(DUP), new JumpInsnNode(IFNULL, usual), op(ARETURN), usual));
      code.add(code(firstFrame(type, method, result.getInternalName()), op(POP)));
    }
    return code;
  }

  /** The frame at the start of a method that takes only objects, booleans and ints. */
  private static FrameNode firstFrame(ClassNode type, MethodNode method, Object... stack) {
    List<Object> locals = new ArrayList<>();
    if ((method.access & ACC_STATIC) == 0) {
      locals.add(type.name);
    }
    for (Type argument : Type.getArgumentTypes(method.desc)) {
      locals.add(argument.getSort() >= Type.ARRAY ? argument.getInternalName() : INTEGER);
    }
    return new FrameNode(F_NEW, locals.size(), locals.toArray(), stack.length, stack);
  }
}
