/** The protocol API, the step function, the reference clocks and locks. */
@NullMarked
package dev.beforehand.impl;

import org.jspecify.annotations.NullMarked;
