/** Tells whoever waits for a long search how far it has got. Start at {@code ProgressLine}. */
@NullMarked
package dev.beforehand.harness.progress;

import org.jspecify.annotations.NullMarked;
