package dev.beforehand.reports.story;

import dev.beforehand.checker.Result;
import org.jspecify.annotations.Nullable;

/**
 * The input of one report: a checked history, the property to explain, and where the history came
 * from.
 *
 * @param property the property whose violation or doubt it is about; none for a run that holds
 */
public record Story(Result result, @Nullable String property, RunDescription description) {}
