<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nodeaddr-openstack</artifactId>
  <description>Reads instances from Keystone, Nova and Neutron.</description>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-cloud</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.openstack4j.core</groupId>
      <artifactId>openstack4j-core</artifactId>
      <!-- Only its services for Glance, Heat and the like use these. -->
      <exclusions>
        <exclusion>
          <groupId>com.github.fge</groupId>
          <artifactId>json-patch</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.fasterxml.jackson.dataformat</groupId>
          <artifactId>jackson-dataformat-yaml</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
