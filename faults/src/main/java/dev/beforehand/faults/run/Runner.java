package dev.beforehand.faults.run;

import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.Header;

/** A runtime, such as the simulator: it runs scenarios on one protocol and records what happens. */
public interface Runner extends AutoCloseable {

  /** Runs a scenario, and gives its history this header. */
  Run run(Scenario scenario, Header header);

  /** Stops whatever the runtime has started. */
  @Override
  default void close() {}
}
