package dev.beforehand.faults.services.runner;

import dev.beforehand.faults.live.IncompleteRunException;
import dev.beforehand.faults.services.session.LibraryNames;
import dev.beforehand.faults.services.session.RunningServers;
import dev.beforehand.faults.services.session.ServiceSession;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.histories.InputException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the runs of one test share: its servers, and what its first clients showed of the driver.
 */
public abstract class ServiceRunner implements AutoCloseable {
  /** Tests with a {@link RelayProbe} that a kind of client does not go round its relays. */
  public interface BypassCheck {
    void run(RunningServers servers) throws InterruptedException;
  }

  private static final int BYPASS_TRIES = 3;

  protected final ServiceSettings settings;
  private final BypassCheck bypassCheck;
  private @Nullable RunningServers shared;
  private @Nullable List<String> libraries;

  ServiceRunner(ServiceSettings settings, BypassCheck bypassCheck) {
    this.settings = settings;
    this.bypassCheck = bypassCheck;
  }

  /** The servers for all runs that put no fault on a cluster. */
  protected final synchronized RunningServers sharedServers() throws InterruptedException {
    if (shared == null) {
      shared = RunningServers.start(settings);
    }
    return shared;
  }

  /**
   * Learns from the first session that has passed its check.
   *
   * @throws InputException if its clients go round their relays
   */
  protected final void inspect(ServiceSession<?> session) throws InterruptedException {
    if (libraries != null) {
      return;
    }
    libraries = LibraryNames.of(session.classesOfCall());
    for (int tries = 1; !session.requestsNameKey(); tries++) {
      try {
        bypassCheck.run(session.servers);
        return;
      } catch (IncompleteRunException e) {
        if (tries == BYPASS_TRIES) {
          throw new InputException(
              "cannot tell whether the client's requests pass its relays: " + e.getMessage());
        }
      }
    }
  }

  /** The libraries that a client's call went through, each with its version. */
  public final List<String> libraries() {
    return Objects.requireNonNullElse(libraries, List.of());
  }

  /** Kills the shared cluster, if there is one. */
  @Override
  public final synchronized void close() {
    if (shared != null) {
      shared.close();
      shared = null;
    }
  }
}
