package dev.beforehand.harness;

import dev.beforehand.faults.run.Schedule;
import dev.beforehand.harness.replay.ReplayJson;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads a failure's moves back from its replay file. */
public final class SavedSchedules {
  private SavedSchedules() {}

  public static Schedule of(Failure failure) {
    try {
      return ReplayJson.parse("replay", failure.replayFile().get()).toSchedule();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
