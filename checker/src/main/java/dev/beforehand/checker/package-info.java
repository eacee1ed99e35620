/** History in, verdict with witnesses out. */
@NullMarked
package dev.beforehand.checker;

import org.jspecify.annotations.NullMarked;
