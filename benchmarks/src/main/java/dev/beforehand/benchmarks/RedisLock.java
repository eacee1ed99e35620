package dev.beforehand.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.harness.locks.LockExperiment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The lock of Redis's manual. {@code RedisLock HOST:PORT test|bare GRANTS} tests it for that many
 * contended grants with no fault, or only takes and releases it that often.
 */
final class RedisLock implements LockClient {
  private static final String RELEASE =
      "EVAL \"if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) end\" 1 ";

  private final ClientSetup setup;
  private final Socket socket;
  private final BufferedReader replies;

  private RedisLock(ClientSetup setup) throws IOException {
    this.setup = setup;
    socket = new Socket(setup.server().host(), setup.server().port());
    replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }

  public static void main(String[] args) throws IOException {
    int grants = Integer.parseInt(args[2]);
    if (args[1].equals("test")) {
      LockExperiment.of("redis", RedisLock::new, args[0])
          .hold(Duration.ofMillis(1))
          .grants(grants)
          .runs(1)
          .assertNotViolated();
      return;
    }
    RedisLock lock =
        new RedisLock(
            new ClientSetup(List.of(Address.parse(args[0])), "bare", Duration.ofSeconds(1)));
    for (int grant = 0; grant < grants; grant++) {
      if (lock.tryAcquire(Duration.ZERO).isEmpty()) {
        throw new IOException("a free lock was refused");
      }
      lock.release();
    }
    lock.close();
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) throws IOException {
    String reply = call("SET " + keyAndOwner() + " NX PX " + setup.lease().toMillis());
    return reply.equals("+OK") ? Optional.of(Grant.leased(setup.lease())) : Optional.empty();
  }

  @Override
  public void release() throws IOException {
    call(RELEASE + keyAndOwner());
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String keyAndOwner() {
    return setup.lock() + " " + socket.getLocalPort();
  }

  private String call(String command) throws IOException {
    socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
    String reply = replies.readLine();
    if (reply == null || reply.startsWith("-")) {
      throw new IOException("Redis answered " + reply);
    }
    return reply;
  }
}
