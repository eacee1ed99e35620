/**
 * What a user implements to have a distributed lock or clock tested.
 *
 * <p>A {@link Protocol} is a set of handlers, which act through a {@link Context}, are configured
 * by {@link Parameters}, and state their promises as {@link Traits}. A {@link Clock} stamps the
 * events. The packages {@code locks} and {@code clocks} have reference implementations, and {@code
 * step} runs them.
 */
@NullMarked
package dev.beforehand.impl;

import org.jspecify.annotations.NullMarked;
