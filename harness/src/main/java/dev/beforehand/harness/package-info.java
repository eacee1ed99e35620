/** Search, shrinking, model checking, the JUnit API and the command line. */
@NullMarked
package dev.beforehand.harness;

import org.jspecify.annotations.NullMarked;
