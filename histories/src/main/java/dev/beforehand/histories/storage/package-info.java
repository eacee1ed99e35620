/**
 * How a history is kept in memory: one column of numbers for each field, so that tens of millions
 * of events fit in the heap and a pass over one field is fast. {@link EventTable} holds the
 * columns. Other modules use {@code History} instead.
 */
@NullMarked
package dev.beforehand.histories.storage;

import org.jspecify.annotations.NullMarked;
