package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * A try-lock whose holder sends a heartbeat each second. The server frees it after ten seconds
 * without one, which no timer or lease shows. The bug: heartbeats do not put that off.
 */
record SessionLock(boolean bug) implements Protocol<SessionLock.Session, SessionLock.Message> {
  private static final long SESSION = Duration.ofSeconds(10).toNanos();
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Session NONE = new Session(-1, 0);

  enum Message {
    ASK,
    GRANT,
    REFUSE,
    HEARTBEAT,
    RELEASE
  }

  record Session(int owner, long heardAt) {}

  @Override
  public Traits traits() {
    return Traits.lock().withoutClock().timed().servers(1).judgedFor("exclusion");
  }

  @Override
  public Session initial(Context<Message> context) {
    return NONE;
  }

  @Override
  public Session onRequest(Session session, Context<Message> context) {
    context.send(0, Message.ASK);
    return session;
  }

  @Override
  public Session onRelease(Session session, Context<Message> context) {
    context.cancelTimer("heartbeat");
    context.send(0, Message.RELEASE);
    return session;
  }

  @Override
  public Session onTimer(Session session, String timer, Context<Message> context) {
    context.send(0, Message.HEARTBEAT);
    context.setTimer(timer, INTERVAL);
    return session;
  }

  @Override
  public Session onMessage(Session session, Received<Message> received, Context<Message> context) {
    boolean fromOwner = received.from() == session.owner;
    return switch (received.message()) {
      case ASK -> {
        boolean free = session.equals(NONE) || context.now() - session.heardAt > SESSION;
        context.send(received.from(), free ? Message.GRANT : Message.REFUSE);
        yield free ? new Session(received.from(), context.now()) : session;
      }
      case GRANT -> {
        context.grant();
        context.setTimer("heartbeat", INTERVAL);
        yield session;
      }
      case REFUSE -> {
        context.fail();
        yield session;
      }
      case HEARTBEAT -> fromOwner && !bug ? new Session(session.owner, context.now()) : session;
      case RELEASE -> fromOwner ? NONE : session;
    };
  }
}
