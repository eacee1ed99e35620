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
  /** Tests with a {@link RelayProbe} whether a kind of client goes round its relays. */
  public interface BypassCheck {
    boolean findsBypass(RunningServers servers) throws InterruptedException;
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
   * @param alwaysProbe whether to probe even a client whose calls each name the key to its relay,
   *     as one does that asks there where the key is
   * @throws InputException if its clients go round their relays
   */
  protected final void inspect(ServiceSession<?> session, boolean alwaysProbe)
      throws InterruptedException {
    if (libraries == null) {
      libraries = LibraryNames.of(session.classesOfCall());
      if (alwaysProbe || !session.requestsNameKey()) {
        requireRelayed(session);
      }
    }
  }

  private void requireRelayed(ServiceSession<?> session) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        // An effect that shows a moment late looks like a bypass. If the requests look right, that
        // must happen twice.
        ServiceSettings.require(
            !bypassCheck.findsBypass(session.servers)
                || (session.requestsNameKey() && !bypassCheck.findsBypass(session.servers)),
            ServiceSession.BYPASS);
        return;
      } catch (IncompleteRunException e) {
        if (session.requestsNameKey()) {
          return;
        }
        ServiceSettings.require(
            tries < BYPASS_TRIES,
            "cannot tell whether the client's requests pass its relays: " + e.getMessage());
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
