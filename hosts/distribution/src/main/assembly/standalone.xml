<?xml version="1.0" encoding="UTF-8"?>
<!-- With its own Java runtime, and so for the kind of machine that built it. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>${os.name}-${os.arch}</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>home.xml</componentDescriptor>
    <componentDescriptor>completion.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>${runtime.directory}</directory>
      <outputDirectory>runtime</outputDirectory>
      <includes>
        <include>bin/*</include>
        <include>lib/jspawnhelper</include>
      </includes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${runtime.directory}</directory>
      <outputDirectory>runtime</outputDirectory>
      <excludes>
        <exclude>bin/*</exclude>
        <exclude>lib/jspawnhelper</exclude>
      </excludes>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
</assembly>
