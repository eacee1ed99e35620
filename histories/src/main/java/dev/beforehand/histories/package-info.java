/** Events, stamps, the recorder, readers and writers. */
@NullMarked
package dev.beforehand.histories;

import org.jspecify.annotations.NullMarked;
