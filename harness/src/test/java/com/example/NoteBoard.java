package com.example;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A service for {@link Notes}, whose state is the number of notes posted at each process. A process
 * tells the others at each post, or with {@code gossips} at intervals for ever. With {@code
 * silent}, that process tells nobody. The process {@code retrying} begins to gossip at its first
 * post.
 */
public final class NoteBoard implements Service<List<Long>, NoteBoard.Posted> {
  public record Posted(long notes) {}

  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final int silent;
  private final int retrying;
  private final boolean gossips;

  public NoteBoard(Parameters parameters) {
    silent = parameters.integer("silent", -1);
    retrying = parameters.integer("retrying", -1);
    gossips = parameters.flag("gossips", false);
  }

  @Override
  public Traits traits() {
    Traits traits = Traits.of(new Notes()).withoutClock();
    return gossips ? traits.neverQuiet() : traits;
  }

  @Override
  public List<Long> initial(Context<Posted> context) {
    if (gossips) {
      context.setTimer("gossip", INTERVAL);
    }
    return Collections.nCopies(context.nodes(), 0L);
  }

  @Override
  public List<Long> onCall(List<Long> notes, Request request, Context<Posted> context) {
    if (request.name().equals("count")) {
      context.ok(request, notes.stream().mapToLong(Long::longValue).sum());
      return notes;
    }
    List<Long> more = with(notes, context.self(), notes.get(context.self()) + 1);
    if (context.self() == retrying) {
      context.setTimer("retry", INTERVAL);
    } else if (!gossips) {
      tell(more, context);
    }
    context.ok(request, null);
    return more;
  }

  @Override
  public List<Long> onTimer(List<Long> notes, String timer, Context<Posted> context) {
    tell(notes, context);
    context.setTimer(timer, INTERVAL);
    return notes;
  }

  @Override
  public List<Long> onMessage(List<Long> notes, Received<Posted> got, Context<Posted> context) {
    return with(notes, got.from(), Math.max(notes.get(got.from()), got.message().notes));
  }

  private void tell(List<Long> notes, Context<Posted> context) {
    if (context.self() != silent) {
      context.broadcast(new Posted(notes.get(context.self())));
    }
  }

  private static List<Long> with(List<Long> notes, int process, long count) {
    List<Long> copy = new ArrayList<>(notes);
    copy.set(process, count);
    return List.copyOf(copy);
  }
}
