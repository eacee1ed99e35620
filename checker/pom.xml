<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beforehand-checker</artifactId>
  <description>History in, verdict with witnesses out</description>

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
      <groupId>org.jgrapht</groupId>
      <artifactId>jgrapht-core</artifactId>
      <version>1.5.3</version>
    </dependency>
  </dependencies>
</project>
