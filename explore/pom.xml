<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beforehand-explore</artifactId>
  <description>The model checker: a protocol and bounds in; proofs or shortest counterexamples out</description>

  <dependencies>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-checker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-faults</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
