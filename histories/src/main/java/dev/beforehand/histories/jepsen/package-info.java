/**
 * Reads the histories that Jepsen writes: {@link EdnReader} its history.edn, and {@link
 * JepsenLogReader} its console log and history.txt. {@link NemesisFaults} turns the operations of
 * Jepsen's fault injector, the nemesis, into faults.
 */
@NullMarked
package dev.beforehand.histories.jepsen;

import org.jspecify.annotations.NullMarked;
