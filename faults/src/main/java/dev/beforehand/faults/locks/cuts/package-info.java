/**
 * The cases of a real lock. {@code LockCaseRunner} is the entry point. {@code LockRehearsal} finds
 * the exchanges, {@code CutCase} plays one cut, and {@code FailoverCase} one failover.
 */
@NullMarked
package dev.beforehand.faults.locks.cuts;

import org.jspecify.annotations.NullMarked;
