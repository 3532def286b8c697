<?xml version="1.0" encoding="UTF-8"?>
<!-- Fills lib/, which the packages and the images share. Maven passes in the properties and the class paths. -->
<project default="lib">
  <property name="unshrunk" location="${project.build.directory}/unshrunk"/>
  <property name="jdk.classes" location="${project.build.directory}/jdk-${java.runtime.version}"/>
  <available property="has.jdk.classes" file="${jdk.classes}"/>

  <restrict id="jars">
    <path refid="maven.runtime.classpath"/>
    <name name="*.jar"/>
  </restrict>

  <macrodef name="proguard">
    <element name="arguments" implicit="true"/>
    <sequential>
      <java classname="proguard.ProGuard" classpathref="maven.plugin.classpath" fork="true" failonerror="true">
        <jvmarg value="-XX:+UseParallelGC"/>
        <arguments/>
        <arg value="-libraryjars ${jdk.modules}"/>
      </java>
    </sequential>
  </macrodef>

  <!-- ProGuard must read the JDK's classes, and not every JDK has them as jmods. -->
  <target name="jdk-classes" unless="has.jdk.classes">
    <exec executable="${java.home}/bin/jimage" failonerror="true">
      <arg value="extract"/>
      <arg value="--include=regex:/(java\.|jdk\.(httpserver|jfr|management|net|unsupported)/).*\.class"/>
      <arg value="--dir=${jdk.classes}"/>
      <arg value="${java.home}/lib/modules"/>
    </exec>
  </target>

  <target name="lib" depends="jdk-classes">
    <delete dir="${unshrunk}"/>
    <copy todir="${unshrunk}" flatten="true"><resources refid="jars"/></copy>
    <pathconvert property="jdk.modules">
      <dirset dir="${jdk.classes}" includes="*"/>
      <globmapper from="*" to="'*'"/>
    </pathconvert>

    <!-- picocli is built for Java 5. The JVM would verify such classes at each start, in spite of the class archive. -->
    <pathconvert property="picocli"><fileset dir="${unshrunk}" includes="picocli-*.jar"/></pathconvert>
    <move file="${picocli}" tofile="${project.build.directory}/picocli.jar"/>
    <proguard>
      <arg value="-injars '${project.build.directory}/picocli.jar'(!META-INF/versions/**) -outjars '${picocli}'"/>
      <arg value="-target 8 -dontshrink -dontoptimize -dontobfuscate -dontnote"/>
    </proguard>

    <mkdir dir="${shared}/lib"/>
    <proguard>
      <sysproperty key="unshrunk" value="${unshrunk}"/>
      <sysproperty key="shrunk" value="${shared}/lib"/>
      <arg value="@${basedir}/src/assembly/shrink.pro"/>
    </proguard>

    <!-- A class archive needs the jars in a fixed order, which a wildcard does not give. -->
    <pathconvert property="jar.names" refid="jars" pathsep=" "><flattenmapper/></pathconvert>
    <jar destfile="${shared}/lib/nodeaddr.jar" modificationtime="${project.build.outputTimestamp}">
      <manifest><attribute name="Class-Path" value="${jar.names}"/></manifest>
    </jar>
  </target>
</project>
