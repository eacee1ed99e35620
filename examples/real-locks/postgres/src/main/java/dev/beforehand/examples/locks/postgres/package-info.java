/** PostgreSQL's advisory locks through JDBC. */
@NullMarked
package dev.beforehand.examples.locks.postgres;

import org.jspecify.annotations.NullMarked;
