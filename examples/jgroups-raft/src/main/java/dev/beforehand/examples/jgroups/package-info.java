/**
 * jgroups-raft as a replicated register, with its own threads, timers and clocks. Start at {@link
 * dev.beforehand.examples.jgroups.JGroupsRegister}.
 */
@NullMarked
package dev.beforehand.examples.jgroups;

import org.jspecify.annotations.NullMarked;
