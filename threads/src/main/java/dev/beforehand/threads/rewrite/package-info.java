/**
 * Changes bytecode so that it calls the hooks of the runtime. {@link
 * dev.beforehand.threads.rewrite.Agent} patches the JDK in place, and a {@link
 * dev.beforehand.threads.rewrite.SecondLoader} loads users' classes again, since only then can they
 * gain fields and lose {@code synchronized}. No change alters the stack at a jump, so no frames are
 * computed.
 */
@NullMarked
package dev.beforehand.threads.rewrite;

import org.jspecify.annotations.NullMarked;
