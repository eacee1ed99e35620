/**
 * Runs clients of a real lock under a random plan or a script. {@code LockPlanRunner} is the entry
 * point, and {@code LockRun} is one run, in which each client takes the lock over and over.
 */
@NullMarked
package dev.beforehand.faults.locks.runner;

import org.jspecify.annotations.NullMarked;
