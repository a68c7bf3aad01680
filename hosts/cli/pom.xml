<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>plimsoll-cli</artifactId>
  <description>The plimsoll command</description>

  <properties>
    <module.name>dev.plimsoll.cli</module.name>
    <!-- The tests mostly wait for servers. -->
    <forkCount>3</forkCount>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-render</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-server</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.jayway.jsonpath</groupId>
      <artifactId>json-path</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-plugins-etcd</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-plugins-k8s</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-fixtures</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-example-plugin</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
