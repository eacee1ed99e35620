package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.linear.Call;
import dev.beforehand.histories.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The models {@code owned-mutex} and {@code reentrant-mutex}: a lock that only its holder may
 * release, and in the latter may also take again.
 */
final class OwnedMutexModel
    extends BuiltInModel<OwnedMutexModel.Ownership, OwnedMutexModel.MutexAction> {

  record Ownership(String process, int depth) {}

  record MutexAction(String process, boolean acquires) {}

  private static final Ownership NOBODY = new Ownership("", 0);

  private final boolean reentrant;

  OwnedMutexModel(String name, boolean reentrant) {
    super(name, null, Event.ACQUIRE, Event.RELEASE);
    this.reentrant = reentrant;
  }

  @Override
  public Ownership initial() {
    return NOBODY;
  }

  @Override
  MutexAction parse(Call call) {
    return new MutexAction(call.process(), call.f().equals(Event.ACQUIRE));
  }

  @Override
  public @Nullable Ownership step(Ownership owner, MutexAction request) {
    boolean holds = owner.depth > 0 && owner.process.equals(request.process);
    if (request.acquires) {
      boolean may = owner.depth == 0 || (holds && reentrant);
      return may ? new Ownership(request.process, owner.depth + 1) : null;
    }
    return !holds
        ? null
        : owner.depth == 1 ? NOBODY : new Ownership(owner.process, owner.depth - 1);
  }

  @Override
  public String describe(Ownership owner) {
    return owner.depth == 0
        ? "the lock is free"
        : "the lock is held by "
            + Phrases.process(owner.process)
            + (owner.depth == 1 ? "" : ", " + owner.depth + " deep");
  }

  @Override
  public String refusal(Ownership owner, MutexAction request) {
    if (!request.acquires) {
      return "only its holder may release it";
    }
    return owner.process.equals(request.process)
        ? "it is not re-entrant"
        : "nobody else can take it before that process releases it";
  }

  /** Only a process's own acquire enables its release, and only that release frees the lock. */
  @Override
  public CompiledModel compile(List<MutexAction> requests) {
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
    return new CompiledModel.Unoptimized<>(this, requests) {
      @Override
      public int[] enablers(int action) {
        return enablers[action];
      }

      @Override
      public int exitAction(Object state) {
        Ownership owner = (Ownership) state;
        return owner.depth == 0
            ? NO_SINGLE_EXIT
            : releases.getOrDefault(owner.process, EXIT_NEVER_CALLED);
      }
    };
  }
}
