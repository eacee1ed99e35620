<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>beforehand</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>beforehand-faults</artifactId>
  <description>Fault plans and the runtimes that carry them out</description>

  <properties>
    <argLine>${short.tests.flags}</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>beforehand-impl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>eu.rekawek.toxiproxy</groupId>
      <artifactId>toxiproxy-java</artifactId>
      <version>2.1.11</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jdk8</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
