package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * A try-lock that does not say that it is timed. P0 takes it back after 1.5 s less a random jitter
 * of whole milliseconds, and the client's lease is one second. The state is the owner, or -1.
 */
record JitteredLease(int jitterMillis) implements Protocol<Integer, JitteredLease.Message> {
  private static final int NOBODY = -1;

  enum Message {
    ASK,
    GRANT,
    REFUSE,
    RELEASE
  }

  @Override
  public Traits traits() {
    return Traits.lock().withoutClock().judgedFor("exclusion");
  }

  @Override
  public Integer initial(Context<Message> context) {
    return NOBODY;
  }

  @Override
  public Integer onRequest(Integer owner, Context<Message> context) {
    context.send(0, Message.ASK);
    return owner;
  }

  @Override
  public Integer onRelease(Integer owner, Context<Message> context) {
    context.send(0, Message.RELEASE);
    return owner;
  }

  @Override
  public Integer onTimer(Integer owner, String timer, Context<Message> context) {
    return NOBODY;
  }

  @Override
  public Integer onMessage(Integer owner, Received<Message> received, Context<Message> context) {
    return switch (received.message()) {
      case ASK -> {
        context.send(received.from(), owner == NOBODY ? Message.GRANT : Message.REFUSE);
        if (owner != NOBODY) {
          yield owner;
        }
        context.setTimer("expiry", Duration.ofMillis(1500 - context.random(jitterMillis + 1)));
        yield received.from();
      }
      case GRANT -> {
        context.grant(0, Duration.ofSeconds(1));
        yield owner;
      }
      case REFUSE -> {
        context.fail();
        yield owner;
      }
      case RELEASE -> owner == received.from() ? NOBODY : owner;
    };
  }
}
