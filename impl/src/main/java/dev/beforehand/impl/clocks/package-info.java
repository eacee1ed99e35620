/** The reference clocks. */
@NullMarked
package dev.beforehand.impl.clocks;

import org.jspecify.annotations.NullMarked;
