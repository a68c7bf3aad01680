<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll.hosts</groupId>
    <artifactId>host-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>host-etcd</artifactId>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-plugins-etcd</artifactId>
    </dependency>
  </dependencies>
</project>
