<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>plimsoll-k8s-sources</artifactId>
  <description>Objects and storage from the API server, and objects from files</description>

  <properties>
    <module.name>dev.plimsoll.k8s</module.name>
    <!-- The tests mostly wait for servers. -->
    <forkCount>3</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-k8s-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-formats-k8s</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-api-k8s</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <!-- fabric8's, named here so that a host gets one version of Jackson. -->
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-fixtures</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
