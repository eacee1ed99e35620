/**
 * How a history is kept in memory: one column of numbers for each field, so that tens of millions
 * of events fit in the heap and a pass over one field is fast. These know nothing of events: a
 * {@code History} puts them together, and other modules use that instead.
 */
@NullMarked
package dev.beforehand.histories.storage;

import org.jspecify.annotations.NullMarked;
