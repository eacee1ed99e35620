/**
 * Cuts one exchange of one call of a real lock, and records what follows. {@code CutRunner} is the
 * entry point. {@code Rehearsal} finds the exchanges, {@code CutCase} plays one case, and {@code
 * ExchangeCutter} makes its cut in the client's relay.
 */
@NullMarked
package dev.beforehand.faults.locks.cuts;

import org.jspecify.annotations.NullMarked;
