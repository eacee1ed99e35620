package dev.beforehand.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The system of Stateright's example linearizable-register, for racing the two model checkers. It
 * is ABD on three servers, to which two clients forward their calls. Each client writes at one
 * server and then reads at the next. A server runs one operation at a time, and drops a call that
 * comes meanwhile. It counts itself, so one answer makes a majority.
 */
public final class ForwardedRegister
    implements Service<ForwardedRegister.Server, ForwardedRegister.RegisterMessage> {

  record Tagged(int counter, int writer, @Nullable Object value) {
    Tagged orNewer(Tagged other) {
      boolean newer = other.counter != counter ? other.counter > counter : other.writer > writer;
      return newer ? other : this;
    }
  }

  sealed interface RegisterMessage {}

  record Forward(Request request) implements RegisterMessage {}

  record Respond(Request request, @Nullable Object result) implements RegisterMessage {}

  record AskTag(Request request) implements RegisterMessage {}

  record TellTag(Request request, Tagged tagged) implements RegisterMessage {}

  record Propagate(Request request, Tagged tagged) implements RegisterMessage {}

  record Propagated(Request request) implements RegisterMessage {}

  /**
   * An operation, with the server's own value when it began, or else the one that it propagates.
   */
  record Running(Request request, boolean propagating, Tagged tagged) {}

  record Server(Tagged tagged, @Nullable Running running) {}

  /** Each client writes its number, and then reads. A client remembers the calls that are left. */
  record WriteThenRead() implements Workload<List<Invocation>> {
    @Override
    public List<String> properties() {
      return List.of("linearizable");
    }

    @Override
    public List<Invocation> newClient(int client, int clients) {
      return List.of(new Invocation("write", null, client), Invocation.of("read"));
    }

    @Override
    public List<Invocation> next(List<Invocation> left) {
      return left.stream().limit(1).toList();
    }

    @Override
    public List<Invocation> after(
        List<Invocation> left, Invocation call, EventType outcome, @Nullable Object result) {
      return left.stream().skip(1).toList();
    }
  }

  @Override
  public Traits traits() {
    return Traits.of(new WriteThenRead()).clients(2).withoutClock();
  }

  @Override
  public Server initial(Context<RegisterMessage> context) {
    return new Server(new Tagged(0, context.self(), null), null);
  }

  @Override
  public Server onCall(Server client, Request request, Context<RegisterMessage> context) {
    int server = (context.self() + request.number()) % context.servers().size();
    context.send(server, new Forward(request));
    return client;
  }

  @Override
  public Server onMessage(
      Server server, Received<RegisterMessage> received, Context<RegisterMessage> context) {
    RegisterMessage message = received.message();
    Running running = server.running();
    if (message instanceof Respond response) {
      context.ok(response.request(), response.result());
    } else if (message instanceof Forward call && running == null) {
      sendToOtherServers(new AskTag(call.request()), context);
      return new Server(server.tagged(), new Running(call.request(), false, server.tagged()));
    } else if (message instanceof AskTag question) {
      context.send(received.from(), new TellTag(question.request(), server.tagged()));
    } else if (message instanceof TellTag answer && awaits(running, answer.request(), false)) {
      Request request = answer.request();
      Tagged newest = requireNonNull(running).tagged().orNewer(answer.tagged());
      Tagged chosen =
          request.argument() == null
              ? newest
              : new Tagged(newest.counter() + 1, context.self(), request.argument());
      sendToOtherServers(new Propagate(request, chosen), context);
      return new Server(server.tagged().orNewer(chosen), new Running(request, true, chosen));
    } else if (message instanceof Propagate update) {
      context.send(received.from(), new Propagated(update.request()));
      return new Server(server.tagged().orNewer(update.tagged()), running);
    } else if (message instanceof Propagated answer && awaits(running, answer.request(), true)) {
      Request request = answer.request();
      Object result = request.argument() == null ? requireNonNull(running).tagged().value() : null;
      context.send(request.client(), new Respond(request, result));
      return new Server(server.tagged(), null);
    }
    return server;
  }

  private static boolean awaits(@Nullable Running running, Request request, boolean propagating) {
    return running != null
        && running.request().equals(request)
        && running.propagating() == propagating;
  }

  private static void sendToOtherServers(
      RegisterMessage message, Context<RegisterMessage> context) {
    context.servers().stream()
        .filter(server -> server != context.self())
        .forEach(server -> context.send(server, message));
  }
}
