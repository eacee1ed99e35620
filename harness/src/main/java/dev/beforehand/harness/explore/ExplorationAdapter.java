package dev.beforehand.harness.explore;

import dev.beforehand.explore.system.ExplorationSettings;
import java.util.List;

/** Hands a user's {@link Exploration} to the model checker, whose types are not part of the API. */
public final class ExplorationAdapter {
  private ExplorationAdapter() {}

  public static ExplorationSettings settingsOf(Exploration exploration) {
    return settingsOf(exploration, List.of());
  }

  /** The settings, with further invariants and conditions to reach. */
  public static ExplorationSettings settingsOf(
      Exploration exploration, List<ExplorationSettings.NamedInvariant> more) {
    return exploration.settings(more);
  }
}
