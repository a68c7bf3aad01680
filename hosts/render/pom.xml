<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>plimsoll-render</artifactId>
  <description>Writes any report as text, Markdown, JSON, YAML or CSV. Not API</description>

  <properties>
    <module.name>dev.plimsoll.render</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-toolkit</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
  </dependencies>
</project>
