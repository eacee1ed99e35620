/** Works a real lock service through its own driver, under faults, and records the history. */
@NullMarked
package dev.beforehand.faults.locks;

import org.jspecify.annotations.NullMarked;
