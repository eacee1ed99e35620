package dev.beforehand.threads.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The class files of a user's code and libraries, by internal name. The JDK's classes and
 * Beforehand's are not among them, and so are never loaded a second time.
 */
final class ClassFiles {
  private static final Set<String> JDK_PACKAGES =
      ModuleLayer.boot().modules().stream()
          .filter(module -> module.getName().matches("(java|jdk)\\..*"))
          .flatMap(module -> module.getPackages().stream())
          .map(name -> name.replace('.', '/'))
          .collect(Collectors.toSet());

  /** A field with the class that declares it. */
  record DeclaredField(ClassNode owner, FieldNode field) {}

  private final ClassLoader origin;
  private final Map<String, Optional<ClassNode>> outlines = new ConcurrentHashMap<>();

  ClassFiles(ClassLoader origin) {
    this.origin = origin;
  }

  ClassLoader origin() {
    return origin;
  }

  boolean has(String name) {
    return locate(name) != null;
  }

  byte @Nullable [] read(String name) {
    URL url = locate(name);
    if (url == null) {
      return null;
    }
    try (InputStream in = url.openStream()) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable URL locate(String name) {
    String folder = name.substring(0, Math.max(0, name.lastIndexOf('/')));
    if (name.startsWith("[") || JDK_PACKAGES.contains(folder)) {
      return null;
    }
    String file = name + ".class";
    if (name.startsWith("dev/beforehand/") && !name.startsWith("dev/beforehand/examples/")) {
      // Each of our packages has this file, and a test that is in one of them has none beside it.
      URL url = origin.getResource(file);
      URL marker = origin.getResource(folder + "/package-info.class");
      return url == null || (marker != null && folderOf(marker).equals(folderOf(url))) ? null : url;
    }
    // A library on the user's class path comes before another version in Beforehand's own jar.
    URL own = origin instanceof URLClassLoader urls ? urls.findResource(file) : null;
    return own != null ? own : origin.getResource(file);
  }

  private static String folderOf(URL url) {
    return url.toString().substring(0, url.toString().lastIndexOf('/'));
  }

  /** The class without its code, if it is a user's. */
  @Nullable ClassNode outline(@Nullable String name) {
    if (name == null) {
      return null;
    }
    Optional<ClassNode> known = outlines.get(name);
    if (known == null) {
      known = Optional.ofNullable(read(name)).map(ClassFiles::outlineOf);
      outlines.put(name, known);
    }
    return known.orElse(null);
  }

  private static ClassNode outlineOf(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return type;
  }

  /** The user's class that declares the method, or else the first superclass that is no user's. */
  String declaringClass(String owner, String name, String descriptor) {
    ClassNode type = outline(owner);
    return type == null || method(type, name, descriptor) != null
        ? owner
        : declaringClass(type.superName, name, descriptor);
  }

  static @Nullable MethodNode method(ClassNode type, String name, String descriptor) {
    for (MethodNode method : type.methods) {
      if (method.name.equals(name) && method.desc.equals(descriptor)) {
        return method;
      }
    }
    return null;
  }

  /** The field that the instruction uses, if a user's class declares it. */
  @Nullable DeclaredField resolve(FieldInsnNode use) {
    return resolve(outline(use.owner), use);
  }

  private @Nullable DeclaredField resolve(@Nullable ClassNode type, FieldInsnNode use) {
    if (type == null) {
      return null;
    }
    for (FieldNode field : type.fields) {
      if (field.name.equals(use.name) && field.desc.equals(use.desc)) {
        return new DeclaredField(type, field);
      }
    }
    for (String implemented : type.interfaces) {
      DeclaredField found = resolve(outline(implemented), use);
      if (found != null) {
        return found;
      }
    }
    return resolve(outline(type.superName), use);
  }
}
