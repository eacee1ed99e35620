/**
 * The reference locks, each a protocol: {@link LamportMutex}, {@link RicartAgrawala}, {@link
 * CentralLock} and {@link MajorityLease}. {@link TlaLamportMutex} follows a TLA+ specification, for
 * comparing model checkers.
 */
@NullMarked
package dev.beforehand.impl.locks;

import org.jspecify.annotations.NullMarked;
