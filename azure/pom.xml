<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nodeaddr-azure</artifactId>
  <description>Reads virtual machines from Azure Resource Manager.</description>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-cloud</artifactId>
    </dependency>
    <!-- Requests go through nodeaddr-cloud's HTTP client, so Netty is left out. JNA serves only a desktop's token cache. -->
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-identity</artifactId>
      <version>1.18.4</version>
      <exclusions>
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>azure-core-http-netty</artifactId>
        </exclusion>
        <exclusion>
          <groupId>net.java.dev.jna</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- It brings the network client. The other three serve only ComputeManager, which makes a call for each NIC. -->
    <dependency>
      <groupId>com.azure.resourcemanager</groupId>
      <artifactId>azure-resourcemanager-compute</artifactId>
      <version>2.55.1</version>
      <exclusions>
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>azure-core-http-netty</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.azure.resourcemanager</groupId>
          <artifactId>azure-resourcemanager-storage</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.azure.resourcemanager</groupId>
          <artifactId>azure-resourcemanager-msi</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.azure.resourcemanager</groupId>
          <artifactId>azure-resourcemanager-authorization</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
