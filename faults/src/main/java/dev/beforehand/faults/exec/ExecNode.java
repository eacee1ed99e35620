package dev.beforehand.faults.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.faults.live.ProcessGroup;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One node's program, from its start until it is killed, with a thread for each of its pipes. No
 * call blocks on a node that does not read.
 */
final class ExecNode {
  /** The environment variable that names the folder which outlives the node's restarts. */
  static final String FOLDER_VARIABLE = "BEFOREHAND_DATA";

  private static final int MAX_LINE_BYTES = 16 << 20;

  /** Hears of a node under the run's lock, until the node is killed. */
  interface Listener {
    /** May throw {@link BadOutputException}. */
    void onMessage(ExecNode node, NodeMessage message);

    /** The node did this, and so the run cannot go on. */
    void onFailure(ExecNode node, String deed);
  }

  final int index;
  private final ProcessGroup group;
  private final StderrTail stderr;
  private final Executor serial;
  private final Listener listener;
  private final ExecutorService input =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          DaemonThreads.named("node-input"),
          new ThreadPoolExecutor.DiscardPolicy());
  private final AtomicLong unwrittenBytes = new AtomicLong();
  private volatile CompletableFuture<Void> errorsRead = CompletableFuture.completedFuture(null);
  private volatile boolean killed;

  ExecNode(
      int index,
      List<String> command,
      Path folder,
      StderrTail stderr,
      Executor serial,
      Listener listener) {
    this.index = index;
    this.stderr = stderr;
    this.serial = serial;
    this.listener = listener;
    this.group =
        new ProcessGroup(
            command, builder -> builder.environment().put(FOLDER_VARIABLE, folder.toString()));
  }

  /** The id of a node, on the wire and in histories. */
  static String name(int index) {
    return "n" + index;
  }

  /** Begins to read what the node prints. */
  void listen() {
    errorsRead = inThread(this::readErrors);
    CompletableFuture<Void> pipesRead =
        CompletableFuture.allOf(inThread(this::readOutput), errorsRead);
    DaemonThreads.start(
        "node-exit",
        () -> {
          int status = group.leader().onExit().join().exitValue();
          awaitBriefly(pipesRead);
          fail("exited with status " + status + stderr.quote());
        });
  }

  void write(String text) {
    byte[] line = text.getBytes(UTF_8);
    unwrittenBytes.addAndGet(line.length);
    input.execute(
        () -> {
          try {
            OutputStream pipe = group.leader().getOutputStream();
            pipe.write(line);
            pipe.flush();
          } catch (IOException e) {
            // The node has ended, which its exit reports.
          }
          unwrittenBytes.addAndGet(-line.length);
        });
  }

  /** How much waits for the node to make room in its pipe. */
  long unwrittenBytes() {
    return unwrittenBytes.get();
  }

  ProcessGroup group() {
    return group;
  }

  /** Kills the node and its children. What it printed and was not yet heard is lost. */
  void kill() {
    killed = true;
    group.kill();
    input.shutdownNow();
    // Its last words may still be in the pipe.
    awaitBriefly(errorsRead);
  }

  /** A child may keep a pipe open, so its end may never be read. */
  private static void awaitBriefly(CompletableFuture<Void> read) {
    read.completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
  }

  private static CompletableFuture<Void> inThread(Runnable task) {
    return CompletableFuture.runAsync(task, work -> DaemonThreads.start("node-output", work));
  }

  private void readErrors() {
    try (InputStream pipe = group.leader().getErrorStream()) {
      pipe.transferTo(stderr);
    } catch (IOException e) {
      // The node has ended.
    }
  }

  /** BufferedReader would let a line grow without limit. */
  private void readOutput() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] chunk = new byte[1 << 16];
    InputStream pipe = group.leader().getInputStream();
    // Java closes the pipe when the node ends. Closing it sooner would change how the node ends.
    try {
      for (int size = pipe.read(chunk); size >= 0 && !killed; size = pipe.read(chunk)) {
        int start = 0;
        for (int end = 0; end < size; end++) {
          if (chunk[end] == '\n') {
            append(line, chunk, start, end);
            onLine(line);
            start = end + 1;
          }
        }
        append(line, chunk, start, size);
      }
      onLine(line);
    } catch (BadOutputException e) {
      fail(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      // The node has ended.
    }
  }

  private static void append(ByteArrayOutputStream line, byte[] chunk, int start, int end) {
    line.write(chunk, start, end - start);
    if (line.size() > MAX_LINE_BYTES) {
      throw new BadOutputException(
          "printed a line of more than %d MiB: %s"
              .formatted(MAX_LINE_BYTES >> 20, NodeMessage.quote(line.toString(UTF_8))));
    }
  }

  private void onLine(ByteArrayOutputStream bytes) {
    String line = bytes.toString(UTF_8);
    bytes.reset();
    // Some runtimes begin their output with a byte order mark.
    String text = line.startsWith("\uFEFF") ? line.substring(1) : line;
    if (text.isBlank() || killed) {
      return;
    }
    NodeMessage message = NodeMessage.parse(text);
    serial.execute(
        () -> {
          try {
            if (!killed) {
              listener.onMessage(this, message);
            }
          } catch (BadOutputException e) {
            listener.onFailure(this, String.valueOf(e.getMessage()));
          }
        });
  }

  private void fail(String deed) {
    serial.execute(
        () -> {
          if (!killed) {
            listener.onFailure(this, deed);
          }
        });
  }
}
