<?xml version="1.0" encoding="UTF-8"?>
<!-- For a machine that has Java. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>portable</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>home.xml</componentDescriptor>
    <componentDescriptor>completion.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
