<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>plimsoll-toolkit</artifactId>
  <description>What several of Plimsoll's modules need</description>

  <properties>
    <module.name>dev.plimsoll.toolkit</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-spi</artifactId>
    </dependency>
  </dependencies>
</project>
