package dev.beforehand.harness.explore;

import dev.beforehand.explore.system.ExplorationSettings;

/** Hands a user's {@link Exploration} to the model checker, whose types are not part of the API. */
public final class ExplorationAdapter {
  private ExplorationAdapter() {}

  public static ExplorationSettings settingsOf(Exploration exploration) {
    return exploration.settings();
  }
}
