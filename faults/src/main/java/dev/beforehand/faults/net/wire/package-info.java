/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.faults.net.wire;

import org.jspecify.annotations.NullMarked;
