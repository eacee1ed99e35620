package dev.beforehand.checker.linear;

import dev.beforehand.checker.Phrases;
import dev.beforehand.histories.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A lock that only its holder may release, and that its holder may perhaps take again. */
final class OwnedMutex extends BuiltIn<OwnedMutex.Owner, OwnedMutex.Request> {

  record Owner(String process, int depth) {}

  record Request(String process, boolean acquires) {}

  private static final Owner NOBODY = new Owner("", 0);

  private final boolean reentrant;

  OwnedMutex(String name, boolean reentrant) {
    super(name, Event.ACQUIRE, Event.RELEASE);
    this.reentrant = reentrant;
  }

  @Override
  public Owner initial() {
    return NOBODY;
  }

  @Override
  Request known(Call call) {
    return new Request(call.process(), call.f().equals(Event.ACQUIRE));
  }

  @Override
  public @Nullable Owner step(Owner owner, Request request) {
    boolean holds = owner.depth > 0 && owner.process.equals(request.process);
    if (request.acquires) {
      boolean may = owner.depth == 0 || (holds && reentrant);
      return may ? new Owner(request.process, owner.depth + 1) : null;
    }
    return !holds ? null : owner.depth == 1 ? NOBODY : new Owner(owner.process, owner.depth - 1);
  }

  @Override
  public String describe(Owner owner) {
    return owner.depth == 0
        ? "the lock is free"
        : "the lock is held by "
            + Phrases.process(owner.process)
            + (owner.depth == 1 ? "" : ", " + owner.depth + " deep");
  }

  @Override
  public String refusal(Owner owner, Request request) {
    if (!request.acquires) {
      return "only its holder may release it";
    }
    return owner.process.equals(request.process)
        ? "it is not re-entrant"
        : "nobody else can take it before that process releases it";
  }

  @Override
  Machine machine(List<Request> requests) {
    Map<String, Integer> acquires = new HashMap<>();
    Map<String, Integer> releases = new HashMap<>();
    for (int i = 0; i < requests.size(); i++) {
      (requests.get(i).acquires ? acquires : releases).put(requests.get(i).process, i);
    }
    int[][] enablers = new int[requests.size()][];
    for (int i = 0; i < enablers.length; i++) {
      Integer acquire = requests.get(i).acquires ? null : acquires.get(requests.get(i).process);
      enablers[i] = acquire == null ? new int[0] : new int[] {acquire};
    }
    return new Machine.Plain<>(this, requests) {
      @Override
      public int[] enablers(int action) {
        return enablers[action];
      }

      @Override
      public int exit(Object state) {
        Owner owner = (Owner) state;
        return owner.depth == 0 ? OPEN : releases.getOrDefault(owner.process, SHUT);
      }
    };
  }
}
