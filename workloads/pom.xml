<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beforehand-workloads</artifactId>
  <description>One folder for each workload: its calls, its form as messages, and its properties</description>

  <properties>
    <argLine>${short.tests.flags}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-checker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-impl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- A monitor's memory is immutable, and grows with the history. -->
    <dependency>
      <groupId>org.pcollections</groupId>
      <artifactId>pcollections</artifactId>
      <version>5.0.0</version>
    </dependency>
  </dependencies>
</project>
