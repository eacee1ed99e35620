<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beforehand-histories</artifactId>
  <description>Events, stamps, the recorder, readers and writers</description>

  <properties>
    <argLine>${short.tests.flags}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>it.unimi.dsi</groupId>
      <artifactId>fastutil-core</artifactId>
      <version>8.5.18</version>
    </dependency>
  </dependencies>
</project>
