package dev.beforehand.histories.traces;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of a span. Zipkin may have several for one id.
 *
 * @param parents the ids of its parents. Only Jaeger can name several
 * @param kind "client", "server" or another kind, in lower case
 * @param shared whether it is marked as the server's half of a span that a client began
 * @param start nanoseconds since 1970 on its service's clock, if it was recorded
 * @param duration in nanoseconds, if it was recorded
 */
record Span(
    String trace,
    String id,
    List<String> parents,
    String service,
    String name,
    String kind,
    boolean shared,
    @Nullable Long start,
    @Nullable Long duration,
    String file,
    long line) {}
