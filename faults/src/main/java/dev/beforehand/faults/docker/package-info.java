/** Runs the processes and Toxiproxy as containers. Only this package needs Testcontainers. */
@NullMarked
package dev.beforehand.faults.docker;

import org.jspecify.annotations.NullMarked;
