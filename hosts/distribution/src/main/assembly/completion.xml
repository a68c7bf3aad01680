<?xml version="1.0" encoding="UTF-8"?>
<!-- The script that the command prints, so that completing a word never starts Java. -->
<component xmlns="http://maven.apache.org/ASSEMBLY-COMPONENT/2.2.0">
  <files>
    <file>
      <source>${completion.file}</source>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
      <destName>plimsoll</destName>
      <fileMode>0644</fileMode>
    </file>
  </files>
</component>
