/**
 * The order in which a report shows the events of a history. Start at {@code DisplayOrder}. An
 * {@code AxisPosition} is a place in it, and the faults ({@code FaultSpan}) and the states of the
 * processes ({@code RecordedStates}) are placed along it.
 */
@NullMarked
package dev.beforehand.reports.order;

import org.jspecify.annotations.NullMarked;
