<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>linux</id>
  <baseDirectory>nodeaddr-${project.version}</baseDirectory>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>common.xml</componentDescriptor>
  </componentDescriptors>

  <files>
    <file>
      <source>${class.archives}/package.jsa</source>
      <outputDirectory>runtime/lib</outputDirectory>
      <destName>nodeaddr.jsa</destName>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${runtime}</directory>
      <outputDirectory>runtime</outputDirectory>
      <excludes><exclude>bin/*</exclude><exclude>lib/jspawnhelper</exclude></excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${runtime}</directory>
      <outputDirectory>runtime</outputDirectory>
      <includes><include>bin/*</include><include>lib/jspawnhelper</include></includes>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
