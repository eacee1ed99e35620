package dev.beforehand.threads.rewrite;

import static dev.beforehand.threads.rewrite.Bytecode.code;
import static dev.beforehand.threads.rewrite.Bytecode.hook;
import static java.util.Map.entry;
import static org.objectweb.asm.Opcodes.ILOAD;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Shows each use of a file to {@code FileHooks}, in the JDK's methods that all others call. */
final class FilePatches {
  private static final String FILE = "java/io/File.";
  private static final String FILES = "java/nio/file/Files.";
  private static final String PATH = "(Ljava/nio/file/Path;";
  private static final String WITH_OPTIONS = PATH + "Ljava/util/Set;";

  private static final String READ = "read(Ljava/lang/Object;)V";
  private static final String LIST = "list(Ljava/lang/Object;)V";
  private static final String WRITE = "write(Ljava/lang/Object;)V";
  private static final String TRANSFER = "transfer(Ljava/lang/Object;Ljava/lang/Object;)V";
  private static final String OPEN = "open(Ljava/lang/Object;Ljava/util/Set;)V";

  /** The hook of each method, by the start of its signature. */
  private static final Map<String, String> HOOKS =
      Map.ofEntries(
          entry("java/io/FileInputStream.open(", READ),
          entry("java/io/FileOutputStream.open(", WRITE),
          entry("java/io/RandomAccessFile.open(", "open(Ljava/lang/Object;I)V"),
          entry(FILE + "exists(", READ),
          entry(FILE + "isFile(", READ),
          entry(FILE + "canRead(", READ),
          entry(FILE + "length(", READ),
          entry(FILE + "lastModified(", READ),
          entry(FILE + "list(", LIST),
          entry(FILE + "listFiles(", LIST),
          entry(FILE + "createNewFile(", "create(Ljava/lang/Object;)V"),
          entry(FILE + "renameTo(", TRANSFER),
          entry(FILES + "exists(", READ),
          entry(FILES + "notExists(", READ),
          entry(FILES + "isRegularFile(", READ),
          entry(FILES + "isReadable(", READ),
          entry(FILES + "readAttributes(", READ),
          entry(FILES + "newInputStream(", READ),
          entry(FILES + "newOutputStream(", WRITE),
          entry(FILES + "newDirectoryStream(", LIST),
          entry(FILES + "copy" + PATH + "Ljava/nio/file/Path;", TRANSFER),
          entry(FILES + "move(", TRANSFER),
          entry(FILES + "newByteChannel" + WITH_OPTIONS, OPEN),
          entry("java/nio/channels/FileChannel.open" + WITH_OPTIONS, OPEN),
          entry("java/nio/channels/AsynchronousFileChannel.open" + WITH_OPTIONS, OPEN));

  /** They try random names until one is free, so what earlier runs left would change this one. */
  private static final Set<String> OUTSIDE_SIMULATION =
      Set.of(
          "java/io/File$TempDirectory.generateFile", "java/nio/file/TempFileHelper.generatePath");

  private static final Set<String> CLASSES =
      Stream.concat(HOOKS.keySet().stream(), OUTSIDE_SIMULATION.stream())
          .map(method -> method.substring(0, method.indexOf('.')))
          .collect(Collectors.toUnmodifiableSet());

  private FilePatches() {}

  static boolean covers(String name) {
    return CLASSES.contains(name);
  }

  static void apply(ClassNode type, MethodNode method) {
    String name = type.name + "." + method.name;
    if (OUTSIDE_SIMULATION.contains(name)) {
      Bytecode.suspendSimulationIn(type, method);
    }
    HOOKS.forEach(
        (start, hook) -> {
          if ((name + method.desc).startsWith(start)) {
            method.instructions.insert(callOf(hook("FileHooks." + hook), method));
          }
        });
  }

  /** The hook gets the first local variables, but for a stream that is being opened. */
  private static InsnList callOf(MethodInsnNode hook, MethodNode method) {
    int local = method.desc.startsWith("(Ljava/lang/String;") ? 1 : 0;
    InsnList call = code();
    for (Type argument : Type.getArgumentTypes(hook.desc)) {
      call.add(new VarInsnNode(argument.getOpcode(ILOAD), local++));
    }
    call.add(hook);
    return call;
  }
}
