/**
 * What rewritten code calls, and the scheduler behind it. Start at {@link
 * dev.beforehand.threads.runtime.Program} and {@link
 * dev.beforehand.threads.runtime.ThreadScheduler}. Each hook does the usual thing on a thread that
 * is not simulated.
 *
 * <p>The JDK's classes call the hooks too, so the agent defines this package in the boot loader. It
 * may therefore use nothing but that loader's modules, and nobody may load it before the agent has.
 */
@NullMarked
package dev.beforehand.threads.runtime;

import org.jspecify.annotations.NullMarked;
