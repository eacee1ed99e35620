/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.faults.run;

import org.jspecify.annotations.NullMarked;
