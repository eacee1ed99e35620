package dev.beforehand.faults.docker;

import org.testcontainers.images.ImagePullPolicy;
import org.testcontainers.utility.DockerImageName;

/**
 * An image pull policy for a Docker engine that reaches no registry. To use it, name it in {@code
 * TESTCONTAINERS_PULL_POLICY}.
 */
public final class NeverPull implements ImagePullPolicy {
  @Override
  public boolean shouldPull(DockerImageName image) {
    return false;
  }
}
