/**
 * Beforehand's own history format, JSON Lines. {@link JsonHistoryWriter} writes it. {@link
 * JsonLogReader} parses each line into a {@link JsonRecord}, which a {@link JsonRecordInterpreter}
 * adds to the history on a second core.
 */
@NullMarked
package dev.beforehand.histories.json;

import org.jspecify.annotations.NullMarked;
