<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nodeaddr-cloud</artifactId>
  <description>The Cloud interface, and what every cloud needs: HTTP, logins and look-ups.</description>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.hakky54</groupId>
      <artifactId>ayza</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
  </dependencies>
</project>
