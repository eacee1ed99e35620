<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>real-locks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>real-locks-zookeeper</artifactId>
  <description>Curator's mutex on ZooKeeper</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
      <version>5.9.0</version>
      <exclusions>
        <exclusion>
          <groupId>ch.qos.logback</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>real-locks-servers</artifactId>
    </dependency>
  </dependencies>
</project>
