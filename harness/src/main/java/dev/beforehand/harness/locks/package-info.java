/** Tests a real lock service through its own driver. Start at {@link LockExperiment}. */
@NullMarked
package dev.beforehand.harness.locks;

import org.jspecify.annotations.NullMarked;
