/**
 * Turns applications' own logs into events, by a {@link dev.beforehand.histories.FieldMapping}.
 * {@link LogImport} is what the files of one history share, and {@link RecordMapper} applies the
 * mapping to one record, which is an object of JSON or a line that {@link TextLogReader} matched.
 */
@NullMarked
package dev.beforehand.histories.logs;

import org.jspecify.annotations.NullMarked;
