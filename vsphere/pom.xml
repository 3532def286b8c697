<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nodeaddr-vsphere</artifactId>
  <description>Reads VMs and their tags from vCenter.</description>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-cloud</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
