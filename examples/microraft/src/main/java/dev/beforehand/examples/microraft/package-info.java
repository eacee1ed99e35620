/**
 * The MicroRaft library, unchanged, as a replicated register in the simulator. Start at {@link
 * dev.beforehand.examples.microraft.RaftRegister}.
 */
@NullMarked
package dev.beforehand.examples.microraft;

import org.jspecify.annotations.NullMarked;
