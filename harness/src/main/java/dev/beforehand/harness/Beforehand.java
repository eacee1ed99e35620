package dev.beforehand.harness;

import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.impl.Service;
import java.util.List;

/**
 * Where a test starts.
 *
 * <pre>{@code
 * Beforehand.test(MyLock.class).nodes(3).faults("delay", "crash").assertHolds();
 * }</pre>
 */
public final class Beforehand {
  private Beforehand() {}

  /** An experiment on this protocol, which is made as {@link Service} describes. */
  public static Experiment test(Class<? extends Service<?, ?>> protocol) {
    return new Experiment(protocol);
  }

  /** An experiment on a built-in protocol, such as {@code lamport}. */
  public static Experiment test(String protocol) {
    return new Experiment(
        new UserClassLoader(List.of())
            .find("protocol", protocol, Service.class, BuiltInCatalog.protocols()));
  }

  /** An experiment on an instance. The command line and real processes need a class instead. */
  public static Experiment test(Service<?, ?> protocol) {
    return new Experiment(protocol);
  }
}
