/** What all runs in real time share. */
@NullMarked
package dev.beforehand.faults.live;

import org.jspecify.annotations.NullMarked;
