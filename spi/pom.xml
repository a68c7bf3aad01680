<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>plimsoll-spi</artifactId>
  <description>What a plugin implements, and the values that cross to core</description>

  <properties>
    <module.name>dev.plimsoll.spi</module.name>
  </properties>
</project>
