<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.plimsoll</groupId>
    <artifactId>plimsoll-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>plimsoll-distribution</artifactId>
  <description>The launcher, and the archives that Plimsoll is installed from</description>

  <properties>
    <module.name>dev.plimsoll.distribution</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.install.skip>true</maven.install.skip>
    <completion.file>${project.build.directory}/completion.bash</completion.file>
    <runtime.directory>${project.build.directory}/runtime</runtime.directory>
    <!-- All of Java SE, since a plugin may use any of it; then what libraries and operators use. -->
    <runtime.modules>java.se,jdk.charsets,jdk.crypto.cryptoki,jdk.httpserver,jdk.jcmd,jdk.jfr,jdk.management,jdk.naming.dns,jdk.net,jdk.security.auth,jdk.unsupported,jdk.zipfs</runtime.modules>
    <runtime.modules.older/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-cli</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- Annotations for compilers, and empty jars. -->
        <exclusion>
          <groupId>com.google.android</groupId>
          <artifactId>annotations</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.code.findbugs</groupId>
          <artifactId>jsr305</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.errorprone</groupId>
          <artifactId>error_prone_annotations</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.guava</groupId>
          <artifactId>listenablefuture</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.j2objc</groupId>
          <artifactId>j2objc-annotations</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.grpc</groupId>
          <artifactId>grpc-context</artifactId>
        </exclusion>
        <exclusion>
          <groupId>javax.annotation</groupId>
          <artifactId>javax.annotation-api</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>animal-sniffer-annotations</artifactId>
        </exclusion>
        <!-- For gRPC's rich statuses, binary log and JSON service configuration. -->
        <exclusion>
          <groupId>com.google.api.grpc</groupId>
          <artifactId>proto-google-common-protos</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.code.gson</groupId>
          <artifactId>gson</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.protobuf</groupId>
          <artifactId>protobuf-java-util</artifactId>
        </exclusion>
        <!-- Only a kubeconfig is read into fabric8's model, yet it loads every kind it finds. -->
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-admissionregistration</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-apiextensions</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-apps</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-autoscaling</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-batch</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-certificates</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-coordination</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-discovery</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-events</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-extensions</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-flowcontrol</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-gatewayapi</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-metrics</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-networking</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-node</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-policy</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-rbac</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-resource</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-scheduling</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-model-storageclass</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.plimsoll</groupId>
      <artifactId>plimsoll-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- A signed jar is verified at every start, and its classes cannot be shared. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>unsigned</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <macrodef name="unsign">
                  <attribute name="artifact"/>
                  <sequential>
                    <jar destfile="${project.build.directory}/unsigned/@{artifact}-${bouncycastle.version}.jar"
                         modificationtime="${project.build.outputTimestamp}">
                      <zipfileset src="${org.bouncycastle:@{artifact}:jar}"
                                  excludes="META-INF/*.MF,META-INF/*.SF,META-INF/*.DSA,META-INF/*.RSA"/>
                      <manifest>
                        <attribute name="Multi-Release" value="true"/>
                      </manifest>
                    </jar>
                  </sequential>
                </macrodef>
                <unsign artifact="bcpkix-jdk18on"/>
                <unsign artifact="bcprov-jdk18on"/>
                <unsign artifact="bcutil-jdk18on"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The jar is only a manifest. Class-data sharing needs the class path in a fixed order. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.plimsoll.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <useUniqueVersions>false</useUniqueVersions>
            </manifest>
          </archive>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!-- What ./plimsoll and the benchmarks run. -->
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <id>checkout</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/main/assembly/checkout.xml</descriptor>
              </descriptors>
              <finalName>checkout</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>archives</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-clean-plugin</artifactId>
            <executions>
              <!-- jlink refuses a folder that exists. -->
              <execution>
                <id>old-runtime</id>
                <phase>initialize</phase>
                <goals>
                  <goal>clean</goal>
                </goals>
                <configuration>
                  <excludeDefaultDirectories>true</excludeDefaultDirectories>
                  <filesets>
                    <fileset>
                      <directory>${runtime.directory}</directory>
                    </fileset>
                  </filesets>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>runtime</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/jlink</executable>
                  <arguments>
                    <argument>-J-XX:TieredStopAtLevel=1</argument>
                    <argument>--add-modules=${runtime.modules}${runtime.modules.older}</argument>
                    <argument>--strip-java-debug-attributes</argument>
                    <argument>--no-header-files</argument>
                    <argument>--no-man-pages</argument>
                    <argument>--output=${runtime.directory}</argument>
                  </arguments>
                </configuration>
              </execution>
              <!-- The JDK's own classes, for the runs before the launcher has made its archive. -->
              <execution>
                <id>runtime-archive</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${runtime.directory}/bin/java</executable>
                  <arguments>
                    <argument>-Xshare:dump</argument>
                    <argument>-Xlog:disable</argument>
                  </arguments>
                </configuration>
              </execution>
              <execution>
                <id>completion</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${runtime.directory}/bin/java</executable>
                  <arguments>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.plimsoll.cli.Main</argument>
                    <argument>completion</argument>
                  </arguments>
                  <outputFile>${completion.file}</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <id>archives</id>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/main/assembly/portable.xml</descriptor>
                    <descriptor>src/main/assembly/standalone.xml</descriptor>
                  </descriptors>
                  <finalName>plimsoll-${project.version}</finalName>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <forkCount>2</forkCount>
              <runOrder>alphabetical</runOrder>
              <excludes>
                <exclude>ReleaseIT</exclude>
              </excludes>
              <systemPropertyVariables>
                <archive.portable>${project.build.directory}/plimsoll-${project.version}-portable.tar.gz</archive.portable>
                <archive.standalone>${project.build.directory}/plimsoll-${project.version}-${os.name}-${os.arch}.tar.gz</archive.standalone>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Gathers a release in target/release. The bill of materials cannot be made offline. -->
    <profile>
      <id>release</id>
      <properties>
        <release.directory>${project.build.directory}/release</release.directory>
        <!-- Where its files will be downloaded from, with a slash at the end. -->
        <release.url/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.cyclonedx</groupId>
            <artifactId>cyclonedx-maven-plugin</artifactId>
            <version>2.9.3</version>
            <executions>
              <execution>
                <phase>prepare-package</phase>
                <goals>
                  <goal>makeBom</goal>
                </goals>
                <configuration>
                  <projectType>application</projectType>
                  <includeProvidedScope>false</includeProvidedScope>
                  <outputFormat>json</outputFormat>
                  <outputName>plimsoll-${project.version}.cdx</outputName>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <id>chart</id>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/main/assembly/chart.xml</descriptor>
                  </descriptors>
                  <finalName>plimsoll-${project.version}</finalName>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>release</id>
                <phase>pre-integration-test</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <delete dir="${release.directory}"/>
                    <copy todir="${release.directory}">
                      <filelist dir="${project.build.directory}">
                        <file name="plimsoll-${project.version}-portable.tar.gz"/>
                        <file name="plimsoll-${project.version}-${os.name}-${os.arch}.tar.gz"/>
                        <file name="plimsoll-${project.version}.tgz"/>
                        <file name="plimsoll-${project.version}.cdx.json"/>
                      </filelist>
                    </copy>
                    <checksum algorithm="SHA-256" property="portable.sha256"
                              file="${release.directory}/plimsoll-${project.version}-portable.tar.gz"/>
                    <copy file="src/main/krew/plimsoll.yaml" todir="${release.directory}">
                      <filterset>
                        <filter token="version" value="${project.version}"/>
                        <filter token="url" value="${release.url}"/>
                        <filter token="sha256" value="${portable.sha256}"/>
                      </filterset>
                    </copy>
                    <checksum algorithm="SHA-256" format="MD5SUM" fileext=".sum">
                      <fileset dir="${release.directory}"/>
                    </checksum>
                    <concat destfile="${release.directory}/SHA256SUMS">
                      <sort>
                        <fileset dir="${release.directory}" includes="*.sum"/>
                      </sort>
                    </concat>
                    <delete>
                      <fileset dir="${release.directory}" includes="*.sum"/>
                    </delete>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <excludes combine.self="override"/>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Java 22 moved these into java.base. -->
    <profile>
      <id>older-jdk</id>
      <activation>
        <jdk>(,22)</jdk>
      </activation>
      <properties>
        <runtime.modules.older>,jdk.crypto.ec,jdk.random</runtime.modules.older>
      </properties>
    </profile>
  </profiles>
</project>
