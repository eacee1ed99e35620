/**
 * The fault of one case of an exploration. A {@code Rehearsal} has the exchanges of each call, an
 * {@code ExchangeCutter} cuts one in the victim's relay, and a {@code CaseFault} times and records
 * a cut or a failover.
 */
@NullMarked
package dev.beforehand.faults.services.cuts;

import org.jspecify.annotations.NullMarked;
