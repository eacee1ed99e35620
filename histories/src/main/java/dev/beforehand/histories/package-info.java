/**
 * Histories: the record of what each process did in one run, which is all that the checker sees.
 *
 * <p>A {@link History} holds {@link Event}s, which may carry a clock's {@link Stamp}, along with a
 * {@link Header}, the {@link AppliedFault}s and an {@link Ending}. Runtimes and readers make one
 * with a {@link HistoryBuilder}. An application writes one to a file with a {@link Recorder}.
 * {@link JsonReader} reads Beforehand's own format, and {@link Importer} every supported one.
 */
@NullMarked
package dev.beforehand.histories;

import org.jspecify.annotations.NullMarked;
