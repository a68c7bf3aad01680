<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>plimsoll-plugins-k8s</artifactId>
  <description>The one dependency that brings every Kubernetes feature</description>

  <properties>
    <module.name>dev.plimsoll.k8s.all</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-sources</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-check</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-workloads</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-nodes</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-simulation</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-capacity</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-vpa</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-plugins-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-fixtures</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
