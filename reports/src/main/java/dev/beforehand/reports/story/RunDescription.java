package dev.beforehand.reports.story;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the reader should know of where a history came from. All of it is plain text.
 *
 * @param title the protocol and its faults, or the file
 * @param facts short labelled facts, in order, such as the seed and the number of processes
 * @param assumptions those of the protocol that a fault broke, as clauses that follow "assumes
 *     that"
 * @param replay the command that runs or checks this again
 * @param links from a caption to a file beside the page
 * @param coverage what the search reached, if there was one
 * @param index the file, beside the page, that lists it
 * @param replayNote a sentence that says where to run {@code replay}
 */
public record RunDescription(
    String title,
    Map<String, String> facts,
    Expectation expectation,
    List<String> assumptions,
    @Nullable String replay,
    Map<String, String> links,
    @Nullable SearchCoverage coverage,
    @Nullable String index,
    @Nullable String replayNote) {
  /** The label of the fact that a run with no recorded fault has slow messages all the same. */
  public static final String RETIMED = "Retimed";
}
