/**
 * The API that tests use. {@link dev.beforehand.harness.Beforehand} makes an {@link
 * dev.beforehand.harness.Experiment} on a protocol, and running it gives a {@link
 * dev.beforehand.harness.Report} of its {@link dev.beforehand.harness.Outcome}.
 */
@NullMarked
package dev.beforehand.harness;

import org.jspecify.annotations.NullMarked;
