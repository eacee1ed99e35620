package dev.beforehand.impl.workloads;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clients of one lock. Each remembers only whether it holds it. */
record LockWorkload() implements Workload<Boolean> {
  private static final List<Invocation> ACQUIRE = List.of(Invocation.of(Event.ACQUIRE));
  private static final List<Invocation> RELEASE = List.of(Invocation.of(Event.RELEASE));

  @Override
  public List<String> properties() {
    return List.of("clock-condition", "exclusion", "progress");
  }

  @Override
  public Boolean newClient(int client, int clients) {
    return false;
  }

  @Override
  public List<Invocation> next(Boolean holds) {
    return holds ? RELEASE : ACQUIRE;
  }

  @Override
  public Boolean after(Boolean held, Invocation call, EventType outcome, @Nullable Object result) {
    return !held && outcome == EventType.OK;
  }

  @Override
  public boolean holds(Boolean holds) {
    return holds;
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return ACQUIRE.contains(call);
  }

  @Override
  public Boolean afterCrash(Boolean held) {
    return false;
  }
}
