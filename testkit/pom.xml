<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nodeaddr-testkit</artifactId>
  <description>WireMock clouds, and the contract that every Cloud passes.</description>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-cloud</artifactId>
    </dependency>
    <dependency>
      <groupId>org.wiremock</groupId>
      <artifactId>wiremock-standalone</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
