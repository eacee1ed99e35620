/**
 * Tries seeds, combines their runs into verdicts, and turns a failing run or a counterexample into
 * the failure that is reported. Start at {@link dev.beforehand.harness.search.SeedSearch}.
 */
@NullMarked
package dev.beforehand.harness.search;

import org.jspecify.annotations.NullMarked;
