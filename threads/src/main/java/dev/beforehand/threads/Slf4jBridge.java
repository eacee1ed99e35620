package dev.beforehand.threads;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A logger of SLF4J that writes to the {@link LogCapture}, at the levels of {@code
 * java.util.logging}. It is a proxy, so that it fits any version of SLF4J in any class loader.
 */
public final class Slf4jBridge implements InvocationHandler {
  private static final Map<String, Level> LEVELS =
      Map.of(
          "trace", Level.FINEST,
          "debug", Level.FINE,
          "info", Level.INFO,
          "warn", Level.WARNING,
          "error", Level.SEVERE);
  private static final Map<String, String> QUESTIONS =
      Map.of(
          "isTraceEnabled", "trace",
          "isDebugEnabled", "debug",
          "isInfoEnabled", "info",
          "isWarnEnabled", "warn",
          "isErrorEnabled", "error");

  private final String name;
  private @Nullable Logger levels;

  private Slf4jBridge(String name) {
    this.name = name;
  }

  /** An instance of the given {@code ILoggerFactory}. Rewritten code calls this too. */
  public static Object loggerFactory(Class<?> type) {
    return proxy(
        type,
        (factory, method, arguments) ->
            method.getName().equals("getLogger")
                ? proxy(method.getReturnType(), new Slf4jBridge((String) arguments[0]))
                : new Slf4jBridge("factory").invoke(factory, method, arguments));
  }

  private static Object proxy(Class<?> type, InvocationHandler handler) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String called = method.getName();
    if (LEVELS.containsKey(called)) {
      if (isEnabled(called)) {
        log(method, arguments);
      }
      return null;
    }
    String asked = QUESTIONS.get(called);
    if (asked != null) {
      return isEnabled(asked);
    }
    return switch (called) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> name.hashCode();
      case "getName", "toString" -> name;
      default -> InvocationHandler.invokeDefault(proxy, method, arguments);
    };
  }

  private boolean isEnabled(String level) {
    if (LogCapture.sink() == null) {
      return false;
    }
    if (levels == null) {
      levels = Logger.getLogger(name);
    }
    return levels.isLoggable(LEVELS.get(level));
  }

  private void log(Method method, Object[] arguments) throws ReflectiveOperationException {
    Class<?>[] types = method.getParameterTypes();
    int pattern = types[0] == String.class ? 0 : 1;
    Object[] values =
        types[types.length - 1] == Object[].class
            ? (Object[]) arguments[types.length - 1]
            : Arrays.copyOfRange(arguments, pattern + 1, arguments.length);
    Object formatted =
        Class.forName(
                "org.slf4j.helpers.MessageFormatter",
                true,
                method.getDeclaringClass().getClassLoader())
            .getMethod("arrayFormat", String.class, Object[].class)
            .invoke(null, arguments[pattern], values);
    LogCapture.log(
        method.getName().toUpperCase(Locale.ROOT),
        name,
        String.valueOf(formatted.getClass().getMethod("getMessage").invoke(formatted)),
        (Throwable) formatted.getClass().getMethod("getThrowable").invoke(formatted));
  }
}
