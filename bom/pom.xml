<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries it would pass on to its importers. -->
  <groupId>dev.plimsoll</groupId>
  <artifactId>plimsoll-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of Plimsoll's libraries</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-spi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-api-k8s</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-formats-k8s</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-plugins-etcd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-plugins-k8s</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-render</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-reports</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.plimsoll</groupId>
        <artifactId>plimsoll-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- So that `mvn spotless:apply` can pass through. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
