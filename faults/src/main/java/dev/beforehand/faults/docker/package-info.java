/**
 * Runs the real processes and Toxiproxy as containers: {@code DockerHost} is the host, and {@code
 * NodeContainer} one of its machines. Only this package needs Testcontainers.
 */
@NullMarked
package dev.beforehand.faults.docker;

import org.jspecify.annotations.NullMarked;
