/** Private servers and clusters, and the tests that every lock must pass. */
@NullMarked
package dev.beforehand.examples.locks.servers;

import org.jspecify.annotations.NullMarked;
