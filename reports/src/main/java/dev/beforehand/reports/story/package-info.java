/**
 * Decides what a report says of one history, whatever its format. The input is a {@code Story}, and
 * {@code StoryView} prepares it. For each violation, {@code ViolationView} has the witness
 * explained ({@code WitnessExplanation}), crops the history around it ({@code HistoryExcerpt}), and
 * turns the rest into numbered steps ({@code NarrativeBuilder}).
 */
@NullMarked
package dev.beforehand.reports.story;

import org.jspecify.annotations.NullMarked;
