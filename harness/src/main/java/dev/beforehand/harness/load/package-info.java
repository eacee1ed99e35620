/** Finds and makes the protocols, clocks and properties that users name, built in or their own. */
@NullMarked
package dev.beforehand.harness.load;

import org.jspecify.annotations.NullMarked;
