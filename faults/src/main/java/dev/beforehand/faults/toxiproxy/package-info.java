/** Drives a real Toxiproxy server, with a deadline on every call. */
@NullMarked
package dev.beforehand.faults.toxiproxy;

import org.jspecify.annotations.NullMarked;
