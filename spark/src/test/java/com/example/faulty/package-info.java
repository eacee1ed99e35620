/** A user's protocols with faulty handlers, which {@code .ci/spark} submits to a cluster. */
package com.example.faulty;
