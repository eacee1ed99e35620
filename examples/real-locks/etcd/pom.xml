<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.beforehand</groupId>
    <artifactId>real-locks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>real-locks-etcd</artifactId>
  <description>etcd's lock service through jetcd</description>

  <dependencies>
    <dependency>
      <groupId>io.etcd</groupId>
      <artifactId>jetcd-core</artifactId>
      <version>0.8.7</version>
    </dependency>
    <dependency>
      <groupId>dev.beforehand</groupId>
      <artifactId>real-locks-servers</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
