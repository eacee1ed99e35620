/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.faults.net.node;

import org.jspecify.annotations.NullMarked;
