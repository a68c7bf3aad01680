<?xml version="1.0" encoding="UTF-8"?>
<!-- What `helm package` makes, so that a release needs only Maven. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>chart</id>
  <formats>
    <format>tgz</format>
  </formats>
  <baseDirectory>plimsoll</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>../../deploy/chart</directory>
      <outputDirectory>.</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>
</assembly>
