/**
 * What a user implements to have a distributed lock, clock or other service tested.
 *
 * <p>A {@link Service} answers the operations of a {@link Workload}, and a {@link Protocol} is the
 * short form for a lock. Each is a set of handlers, which act through a {@link Context}, are
 * configured by {@link Parameters}, and state their promises as {@link Traits}. A {@link Clock}
 * stamps the events. The packages {@code locks} and {@code clocks} have reference implementations,
 * and {@code step} runs them.
 */
@NullMarked
package dev.beforehand.impl;

import org.jspecify.annotations.NullMarked;
