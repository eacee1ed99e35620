/**
 * What the properties of workloads share: each is a function of a list of calls. Start at {@link
 * dev.beforehand.workloads.calls.CallListProperty}.
 */
@NullMarked
package dev.beforehand.workloads.calls;

import org.jspecify.annotations.NullMarked;
