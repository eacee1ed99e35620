/**
 * A file system in memory that loses or tears, in a crash, what was not forced. Start at {@link
 * dev.beforehand.threads.disk.SimulatedDisk}. Jimfs holds the files as a running program sees them,
 * and the classes around it note each change in a {@link dev.beforehand.threads.disk.DiskJournal}.
 */
@NullMarked
package dev.beforehand.threads.disk;

import org.jspecify.annotations.NullMarked;
