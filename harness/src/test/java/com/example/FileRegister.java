package com.example;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A register that process 0 appends to a file, on a thread of its own. */
public class FileRegister extends NodeFactory<Object> {
  private static final Logger LOG = Logger.getLogger(FileRegister.class.getName());

  record Reply(Request request, @Nullable Long value) {}

  /** What the server would answer to a read. */
  public record State(@Nullable Long value) {}

  private final boolean answersFirst;

  public FileRegister(Parameters parameters) {
    answersFirst = parameters.flag("answers-first", false);
  }

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register().withoutCas().withTimeout(Duration.ofSeconds(1)))
        .judgedFor("linearizable")
        .asynchronous()
        .threaded();
  }

  @Override
  public Node<Object> create(Environment<Object> environment) {
    try {
      return new Server(environment);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class Server implements Node<Object> {
    private final Environment<Object> environment;
    private final Executor writer = Executors.newSingleThreadExecutor();
    private final FileChannel log;
    private volatile @Nullable Long value;

    Server(Environment<Object> environment) throws IOException {
      this.environment = environment;
      Path file = environment.disk().resolve("log");
      log = FileChannel.open(file, CREATE, APPEND);
      int whole = (int) log.size() / Long.BYTES * Long.BYTES;
      log.truncate(whole);
      if (whole > 0) {
        value = ByteBuffer.wrap(Files.readAllBytes(file)).getLong(whole - Long.BYTES);
      }
      LOG.info("recovered " + value);
    }

    @Override
    public void onCall(Request request) {
      environment.send(0, request);
    }

    @Override
    public void onMessage(int from, Object message) {
      if (message instanceof Reply reply) {
        environment.ok(reply.request(), reply.value());
      } else {
        writer.execute(() -> serve((Request) message));
      }
    }

    private void serve(Request request) {
      if (!(request.argument() instanceof Long written)) {
        environment.send(request.client(), new Reply(request, value));
        return;
      }
      try {
        log.write(ByteBuffer.allocate(Long.BYTES).putLong(0, written));
        value = written;
        if (!answersFirst) {
          log.force(false);
        }
        environment.send(request.client(), new Reply(request, null));
        log.force(false);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Object state() {
      return new State(value);
    }
  }
}
