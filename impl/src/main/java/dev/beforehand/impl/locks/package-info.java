/** The reference locks. */
@NullMarked
package dev.beforehand.impl.locks;

import org.jspecify.annotations.NullMarked;
