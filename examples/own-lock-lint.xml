<?xml version="1.0" encoding="UTF-8"?>
<!-- Holds own-lock to Beforehand's format and lint rules, so that its own pom stays a user's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>own-lock-lint</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>own-lock/src/main/java</sourceDirectory>
    <testSourceDirectory>own-lock/src/test/java</testSourceDirectory>
  </build>
</project>
