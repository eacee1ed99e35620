/** The list of built-in workloads, which is the only code that names their folders. */
@NullMarked
package dev.beforehand.workloads.catalog;

import org.jspecify.annotations.NullMarked;
