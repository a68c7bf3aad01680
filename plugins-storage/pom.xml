<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>plimsoll-plugins-storage</artifactId>
  <description>The reports on storage, its changes and its waste, over any store</description>

  <properties>
    <module.name>dev.plimsoll.storage</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-api-k8s</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-formats-k8s</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-toolkit</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-fixtures</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
