package dev.beforehand.threads.rewrite;

import static dev.beforehand.threads.rewrite.Bytecode.OBJECT;
import static dev.beforehand.threads.rewrite.Bytecode.THREAD;
import static java.util.Map.entry;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The methods that cannot be patched where they are, and whose callers call a hook instead. */
final class CallRedirects {

  /** Finds the class in which a method that is called on a subclass is declared. */
  interface Resolver {
    String declaringClass(String owner, String name, String descriptor);
  }

  // A hook takes the arguments of its method, after any receiver. A name alone is all overloads.
  private static final Map<String, String> HOOKS =
      Map.ofEntries(
          entry("java/lang/System.nanoTime", "TimeHooks.nanoTime"),
          entry("java/lang/System.currentTimeMillis", "TimeHooks.currentTimeMillis"),
          entry("java/lang/System.identityHashCode", "HashHooks.identityHashCode"),
          entry("java/lang/Math.random", "RandomHooks.random"),
          entry("java/lang/StrictMath.random", "RandomHooks.random"),
          entry("java/util/Collections.shuffle(Ljava/util/List;)V", "RandomHooks.shuffle"),
          entry("java/lang/Runtime.availableProcessors", "SystemHooks.availableProcessors"),
          entry(
              "java/lang/Class.forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
              "StaticFieldHooks.forName"),
          entry(
              "java/lang/management/ManagementFactory.getPlatformMBeanServer",
              "SystemHooks.beanServer"),
          entry("java/lang/Thread.currentThread", "ThreadHooks.currentThread"),
          entry("java/lang/Thread.sleep", "ThreadHooks.sleep"),
          entry("java/lang/Thread.yield", "ThreadHooks.yieldTurn"),
          entry("java/lang/Thread.join", "ThreadHooks.join"),
          entry("java/lang/Thread.isAlive", "ThreadHooks.isAlive"),
          entry("java/lang/Thread.getState", "ThreadHooks.getState"),
          entry("java/lang/Thread.holdsLock", "MonitorHooks.holdsLock"),
          entry("java/lang/Object.wait", "MonitorHooks.waitOn"),
          entry("java/lang/Object.notify", "MonitorHooks.notifyOne"),
          entry("java/lang/Object.notifyAll", "MonitorHooks.notifyEvery"));

  private static final Set<String> NAMES =
      HOOKS.keySet().stream().map(key -> key.split("[.(]", -1)[1]).collect(Collectors.toSet());
  private static final Set<String> OF_EVERY_OBJECT =
      Set.of("wait()V", "wait(J)V", "wait(JI)V", "notify()V", "notifyAll()V");

  private CallRedirects() {}

  /** Redirects the method's calls and method references. Returns whether there were any. */
  static boolean apply(MethodNode method, Resolver resolver) {
    boolean changed = false;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof MethodInsnNode call && !callsOverridden(call)) {
        boolean isStatic = call.getOpcode() == INVOKESTATIC;
        MethodInsnNode hook = hookFor(call.owner, call.name, call.desc, isStatic, resolver);
        if (hook != null) {
          method.instructions.set(call, hook);
          changed = true;
        }
      } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
        changed |= redirectReference(dynamic, resolver);
      }
    }
    return changed;
  }

  /** The hook would call the override again. */
  private static boolean callsOverridden(MethodInsnNode call) {
    return call.getOpcode() == INVOKESPECIAL && call.name.equals("getState");
  }

  private static boolean redirectReference(InvokeDynamicInsnNode dynamic, Resolver resolver) {
    if (!dynamic.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
      return false;
    }
    Handle target = (Handle) dynamic.bsmArgs[1];
    boolean isStatic = target.getTag() == H_INVOKESTATIC;
    MethodInsnNode hook =
        hookFor(target.getOwner(), target.getName(), target.getDesc(), isStatic, resolver);
    if (hook == null) {
      return false;
    }
    dynamic.bsmArgs[1] = new Handle(H_INVOKESTATIC, hook.owner, hook.name, hook.desc, false);
    if (Type.getArgumentCount(dynamic.desc) == 1) {
      // A captured receiver must have the very type that the hook declares.
      dynamic.desc =
          Type.getMethodDescriptor(
              Type.getReturnType(dynamic.desc), Type.getArgumentTypes(hook.desc)[0]);
    }
    return true;
  }

  private static @Nullable MethodInsnNode hookFor(
      String owner, String name, String descriptor, boolean isStatic, Resolver resolver) {
    if (!NAMES.contains(name)) {
      return null;
    }
    String declaring =
        OF_EVERY_OBJECT.contains(name + descriptor)
            ? OBJECT
            : resolver.declaringClass(owner, name, descriptor);
    if (declaring.equals(Bytecode.CONCURRENT + "ForkJoinWorkerThread")) {
      declaring = THREAD;
    }
    String method = declaring + "." + name;
    String hook = HOOKS.getOrDefault(method, HOOKS.get(method + descriptor));
    String receiver = isStatic ? "" : "L" + declaring + ";";
    return hook == null ? null : Bytecode.hook(hook + "(" + receiver + descriptor.substring(1));
  }
}
