/**
 * What a run is to do, as plain data. A {@code Scenario} holds the number of processes, the
 * clients' {@code LoadSettings} and a plan of {@code Fault}s, and {@code ScenarioGenerator} draws
 * one from a seed.
 *
 * <p>The packages below carry scenarios out and record histories: {@code sim} in virtual time,
 * {@code net} and {@code docker} on real processes, and {@code locks} on a real lock service. None
 * of them judges a history.
 */
@NullMarked
package dev.beforehand.faults;

import org.jspecify.annotations.NullMarked;
