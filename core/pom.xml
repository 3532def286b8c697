<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>nodeaddr-core</artifactId>
  <description>The model, the cloud.conf reader and the policies. It uses no network and no threads.</description>

  <dependencies>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>layers</id>
            <configuration>
              <rules>
                <bannedDependencies>
                  <excludes combine.self="override">
                    <exclude>*:*:*:*:compile</exclude>
                    <exclude>*:*:*:*:runtime</exclude>
                  </excludes>
                  <includes combine.self="override">
                    <include>com.google.guava</include>
                    <include>com.google.errorprone</include>
                    <include>com.google.j2objc</include>
                    <include>org.jspecify</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
