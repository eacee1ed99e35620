/** A lock with a bug, and the same lock without it. */
@NullMarked
package com.example.lock;

import org.jspecify.annotations.NullMarked;
