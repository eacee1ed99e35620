/**
 * Small helpers that all modules share: {@link PlainValues} for showing any object as JSON, {@link
 * Durations}, {@link TimeParser} and {@link TextFormat} for text, and {@link DaemonThreads}.
 */
@NullMarked
package dev.beforehand.histories.util;

import org.jspecify.annotations.NullMarked;
