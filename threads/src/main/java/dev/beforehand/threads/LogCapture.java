package dev.beforehand.threads;

import dev.beforehand.threads.rewrite.Agent;
import dev.beforehand.threads.runtime.Program;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Filter;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Takes what the code under test prints, or logs through {@code java.util.logging} or {@link
 * Slf4jBridge}, away from the console. What other threads print goes where it went before.
 */
public final class LogCapture {
  private static final ThreadLocal<@Nullable Consumer<String>> SINK = new ThreadLocal<>();

  private LogCapture() {}

  /** Runs the code, and gives each line of this thread to the sink meanwhile. */
  public static <T> T during(Consumer<String> sink, Supplier<T> code) {
    install();
    Consumer<String> outer = SINK.get();
    SINK.set(sink);
    try {
      return code.get();
    } finally {
      SINK.set(outer);
    }
  }

  /** Test frameworks and logging's configuration may have undone this since the last call. */
  static synchronized void install() {
    if (!(System.err instanceof RoutedStream)) {
      System.setErr(new RoutedStream(System.err));
    }
    if (!(System.out instanceof RoutedStream)) {
      System.setOut(new RoutedStream(System.out));
    }
    Logger root = Logger.getLogger("");
    Handler[] handlers = root.getHandlers();
    if (Arrays.stream(handlers).noneMatch(RoutedHandler.class::isInstance)) {
      for (Handler handler : handlers) {
        Filter usual = handler.getFilter();
        handler.setFilter(record -> sink() == null && (usual == null || usual.isLoggable(record)));
      }
      root.addHandler(new RoutedHandler());
    }
  }

  static @Nullable Consumer<String> sink() {
    Consumer<String> simulated = Agent.isInstalled() ? Program.currentLog() : null;
    return simulated != null ? simulated : SINK.get();
  }

  static void log(String level, @Nullable String logger, String text, @Nullable Throwable thrown) {
    Consumer<String> sink = sink();
    if (sink != null) {
      String source = logger == null ? "" : " " + logger.substring(logger.lastIndexOf('.') + 1);
      (level + source + ": " + text).lines().forEach(sink);
      if (thrown != null) {
        StackTraces.lines(thrown).forEach(sink);
      }
    }
  }

  private static final class RoutedHandler extends Handler {
    private final SimpleFormatter formatter = new SimpleFormatter();

    @Override
    public void publish(LogRecord record) {
      if (sink() != null) {
        log(
            record.getLevel().getName(),
            record.getLoggerName(),
            formatter.formatMessage(record),
            record.getThrown());
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  @SuppressWarnings("AnnotateFormatMethod") // The methods are the JDK's.
  private static final class RoutedStream extends PrintStream {
    RoutedStream(PrintStream usual) {
      super(new RoutedBytes(usual), true, Charset.defaultCharset());
    }

    // A simulated thread must not be in the user's toString while it holds this stream's monitor.
    @Override
    public PrintStream format(String format, @Nullable Object... arguments) {
      return append(String.format(format, arguments));
    }

    @Override
    public PrintStream format(Locale locale, String format, @Nullable Object... arguments) {
      return append(String.format(locale, format, arguments));
    }
  }

  private static final class RoutedBytes extends OutputStream {
    private static final ThreadLocal<ByteArrayOutputStream> LINE =
        ThreadLocal.withInitial(ByteArrayOutputStream::new);

    private final PrintStream usual;

    RoutedBytes(PrintStream usual) {
      this.usual = usual;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      Consumer<String> sink = sink();
      if (sink == null) {
        usual.write(bytes, offset, length);
        return;
      }
      ByteArrayOutputStream line = LINE.get();
      for (int i = offset; i < offset + length; i++) {
        if (bytes[i] == '\n') {
          sink.accept(line.toString(Charset.defaultCharset()).stripTrailing());
          line.reset();
        } else {
          line.write(bytes[i]);
        }
      }
    }

    @Override
    public void flush() {
      if (sink() == null) {
        usual.flush();
      }
    }
  }
}
