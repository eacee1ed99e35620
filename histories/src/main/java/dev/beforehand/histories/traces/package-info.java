/**
 * Reads the traces of OpenTelemetry, Jaeger and Zipkin. {@link TraceReader} finds the {@link Span}s
 * in their JSON, and {@link SpanTree} makes a history of their starts.
 */
@NullMarked
package dev.beforehand.histories.traces;

import org.jspecify.annotations.NullMarked;
