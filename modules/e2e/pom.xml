<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nodeaddr-e2e</artifactId>
  <description>Tests against a real kube-apiserver and etcd.</description>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-app</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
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
                    <exclude>io.nodeaddr:*:*:jar:compile</exclude>
                  </excludes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The pod tests, which need the image. The other tests then run the Linux package, in place of the classes. -->
    <profile>
      <id>image</id>
      <properties>
        <e2e.launcher>${project.build.directory}/nodeaddr-${project.version}/bin/nodeaddr</e2e.launcher>
      </properties>
      <dependencies>
        <dependency>
          <!-- Only so that Maven builds the image first. -->
          <groupId>io.nodeaddr</groupId>
          <artifactId>nodeaddr</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target>
                    <delete dir="${project.build.directory}/nodeaddr-${project.version}"/>
                    <exec executable="tar" dir="${project.build.directory}" failonerror="true">
                      <arg line="-xzf ../../../target/nodeaddr-${project.version}-linux-${os.arch}.tar.gz"/>
                    </exec>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables><e2e.launcher>${e2e.launcher}</e2e.launcher></systemPropertyVariables>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <goals><goal>integration-test</goal><goal>verify</goal></goals>
                <configuration>
                  <jvm>${project.basedir}/src/test/pods/bin/java</jvm>
                  <environmentVariables><JAVA_HOME>${java.home}</JAVA_HOME></environmentVariables>
                  <systemPropertyVariables>
                    <pods.version>${project.version}</pods.version>
                    <e2e.launcher>${e2e.launcher}</e2e.launcher>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
