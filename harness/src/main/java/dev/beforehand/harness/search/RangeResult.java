package dev.beforehand.harness.search;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a range of a search's runs found, as plain data for another JVM of the same build. Runs are
 * numbered from 0, at the search's first seed.
 *
 * @param groups all the runs that were made, in the order of each group's first
 * @param interruption what kept the rest of the range from being searched, if anything did
 */
public record RangeResult(List<Group> groups, @Nullable Interruption interruption) {
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** Runs with the same verdicts: the number and the reasons of the first, and the sum of all. */
  record Group(long firstRun, RunSummary summary) {}

  /** The batch that begins with this run threw, or has a handler that did not return. */
  record Interruption(long firstRun, String cause) {}

  public boolean wasInterrupted() {
    return interruption != null;
  }

  public String toJson() {
    try {
      return JSON.writeValueAsString(this);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public static RangeResult fromJson(String json) {
    try {
      return JSON.readValue(json, RangeResult.class);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }
}
