package dev.beforehand.faults.docker;

import org.testcontainers.images.ImagePullPolicy;
import org.testcontainers.utility.DockerImageName;

/** For an engine that reaches no registry: name it in {@code TESTCONTAINERS_PULL_POLICY}. */
public final class NeverPull implements ImagePullPolicy {
  @Override
  public boolean shouldPull(DockerImageName image) {
    return false;
  }
}
