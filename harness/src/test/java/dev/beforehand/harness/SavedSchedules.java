package dev.beforehand.harness;

import dev.beforehand.faults.run.Schedule;
import dev.beforehand.harness.replay.ReplayJson;

/** Reads a failure's moves back from its replay file. */
public final class SavedSchedules {
  private SavedSchedules() {}

  public static Schedule of(Failure failure) {
    return ReplayJson.parse("replay", failure.replayFile().get()).toSchedule();
  }
}
