<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beforehand-impl</artifactId>
  <description>The protocol API, the step function, the reference clocks and locks</description>

  <properties>
    <argLine>${short.tests.flags}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-histories</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-threads</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-checker</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
