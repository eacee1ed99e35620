/**
 * One search over a Spark cluster. {@link dev.beforehand.spark.SparkMain} is the driver, {@code
 * SparkCluster} sends out ranges of seeds, and {@code RangeTask} searches one on an executor.
 */
@NullMarked
package dev.beforehand.spark;

import org.jspecify.annotations.NullMarked;
