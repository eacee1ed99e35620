/**
 * The reference locks, each a protocol: {@link LamportMutex}, {@code RicartAgrawala}, {@code
 * CentralLock} and {@code MajorityLease}. {@code TlaLamportMutex} follows a TLA+ specification, for
 * comparing model checkers.
 */
@NullMarked
package dev.beforehand.impl.locks;

import org.jspecify.annotations.NullMarked;
