<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nodeaddr</groupId>
    <artifactId>nodeaddr-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nodeaddr</artifactId>

  <properties>
    <main.class>io.nodeaddr.app.Nodeaddr</main.class>
    <!-- What the build generates for both the packages and the images. -->
    <shared>${project.build.directory}/shared</shared>
    <archive.folder>${project.basedir}/../../target</archive.folder>
    <image.name>nodeaddr:${project.version}</image.name>
    <!-- The JVM on which the clouds' tests run. -->
    <package.java>${java.home}</package.java>
    <cloud.tests>${project.build.directory}/cloud-tests</cloud.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.nodeaddr</groupId>
      <artifactId>nodeaddr-app</artifactId>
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
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.google.cloud.tools</groupId>
          <artifactId>jib-maven-plugin</artifactId>
          <version>3.5.2</version>
          <dependencies>
            <dependency>
              <groupId>com.google.cloud.tools</groupId>
              <artifactId>jib-layer-filter-extension-maven</artifactId>
              <version>0.3.0</version>
            </dependency>
          </dependencies>
          <configuration>
            <to><image>${image.name}</image></to>
            <!-- Leaves out Jib's copy of the jars, since lib/ has them. -->
            <pluginExtensions>
              <pluginExtension>
                <implementation>com.google.cloud.tools.jib.maven.extension.layerfilter.JibLayerFilterExtension</implementation>
                <configuration implementation="com.google.cloud.tools.jib.maven.extension.layerfilter.Configuration">
                  <filters><filter><glob>/app/**</glob></filter></filters>
                </configuration>
              </pluginExtension>
            </pluginExtensions>
            <container>
              <mainClass>${main.class}</mainClass>
              <entrypoint>
                <arg>java</arg>
                <arg>@/opt/nodeaddr/conf/java.args</arg>
                <arg>${main.class}</arg>
              </entrypoint>
              <!-- A number, so that the kubelet can verify runAsNonRoot. -->
              <user>65532:65532</user>
              <creationTime>${project.build.outputTimestamp}</creationTime>
              <labels>
                <org.opencontainers.image.title>nodeaddr</org.opencontainers.image.title>
                <org.opencontainers.image.description>${project.description}</org.opencontainers.image.description>
                <org.opencontainers.image.version>${project.version}</org.opencontainers.image.version>
                <org.opencontainers.image.licenses>Apache-2.0</org.opencontainers.image.licenses>
              </labels>
            </container>
            <extraDirectories>
              <paths>
                <path><from>${shared}</from><into>/opt/nodeaddr</into></path>
                <path><from>${project.basedir}/conf</from><into>/opt/nodeaddr/conf</into></path>
                <path><from>${project.basedir}/src/image/files</from></path>
              </paths>
              <permissions>
                <permission><file>/usr/local/bin/nodeaddr</file><mode>755</mode></permission>
              </permissions>
            </extraDirectories>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>layers</id>
            <configuration>
              <rules combine.self="override">
                <bannedDependencies>
                  <message>The package and the images hold nodeaddr-app and what it needs. Add this there.</message>
                  <searchTransitive>false</searchTransitive>
                  <excludes><exclude>*</exclude></excludes>
                  <includes>
                    <include>io.nodeaddr:nodeaddr-app</include>
                    <include>org.jspecify:jspecify</include>
                    <include>*:*:*:jar:test</include>
                  </includes>
                </bannedDependencies>
                <bannedDependencies>
                  <message>No demo or test library may reach the package or the images.</message>
                  <excludes>
                    <exclude>io.nodeaddr:nodeaddr-demo</exclude>
                    <exclude>io.nodeaddr:nodeaddr-testkit</exclude>
                    <exclude>org.wiremock*</exclude>
                    <exclude>org.junit*</exclude>
                    <exclude>org.assertj</exclude>
                    <exclude>net.jqwik</exclude>
                    <exclude>*:*mock*</exclude>
                    <exclude>*:*-test</exclude>
                  </excludes>
                  <includes><include>*:*:*:jar:test</include></includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- This module has no classes of its own. -->
          <execution><id>default-jar</id><phase>none</phase></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <dependencies>
          <dependency>
            <groupId>com.guardsquare</groupId>
            <artifactId>proguard-base</artifactId>
            <version>7.8.2</version>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <id>generate</id>
            <phase>process-classes</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target><ant antfile="${project.basedir}/src/assembly/generate.xml" inheritRefs="true"/></target>
            </configuration>
          </execution>
          <execution>
            <id>shrink</id>
            <phase>prepare-package</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target><ant antfile="${project.basedir}/src/assembly/shrink.xml" inheritRefs="true"/></target>
            </configuration>
          </execution>
          <execution>
            <id>cloud-tests</id>
            <phase>pre-integration-test</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <delete dir="${cloud.tests}"/>
                <copy todir="${cloud.tests}/classes">
                  <multirootfileset basedirs="../../openstack,../../aws,../../gce,../../azure,../../cloudstack,../../vsphere"
                                    includes="target/test-classes/**" type="file"/>
                  <cutdirsmapper dirs="2"/>
                </copy>
                <!-- These tests make their certificates with the whole of Bouncy Castle. KeysIT tries what lib/ has of it. -->
                <copy todir="${cloud.tests}/lib"><fileset dir="${project.build.directory}/unshrunk" includes="bc*.jar"/></copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>notices</id>
            <phase>prepare-package</phase>
            <goals><goal>unpack-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>io.nodeaddr</excludeGroupIds>
              <includes>%regex[(?i)(META-INF/)?[^/]*(LICEN[CS]E|NOTICE)[^/]*]</includes>
              <outputDirectory>${shared}/licenses</outputDirectory>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
        <version>2.7.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals><goal>add-third-party</goal></goals>
            <configuration>
              <outputDirectory>${shared}/licenses</outputDirectory>
              <excludedScopes>test,provided</excludedScopes>
              <excludedGroups>io\.nodeaddr</excludedGroups>
              <failOnMissing>true</failOnMissing>
              <force>true</force>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <version>2.9.3</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals><goal>makeBom</goal></goals>
            <configuration>
              <projectType>application</projectType>
              <includeProvidedScope>false</includeProvidedScope>
              <includeSystemScope>false</includeSystemScope>
              <outputDirectory>${shared}</outputDirectory>
              <outputName>sbom.cdx</outputName>
              <outputFormat>json</outputFormat>
              <skipAttach>true</skipAttach>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <configuration>
          <outputDirectory>${archive.folder}</outputDirectory>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>gnu</tarLongFileMode>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <descriptors><descriptor>src/assembly/package.xml</descriptor></descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <id>packages</id>
            <goals><goal>integration-test</goal><goal>verify</goal></goals>
            <configuration>
              <argLine>${argLine} -Dmaven.offline=${settings.offline}</argLine>
              <systemPropertyVariables>
                <package.folder>${archive.folder}</package.folder>
                <package.version>${project.version}</package.version>
                <package.platform>linux-${os.arch}</package.platform>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- The clouds' own tests once more, with lib/ in place of the libraries, so that nothing they need was removed. -->
          <execution>
            <id>clouds</id>
            <goals><goal>integration-test</goal><goal>verify</goal></goals>
            <configuration>
              <jvm>${package.java}/bin/java</jvm>
              <testClassesDirectory>${cloud.tests}/classes</testClassesDirectory>
              <includes><include>**/*Test.java</include></includes>
              <!-- These two make no call, and need their own module's folder or class path. AwsLoginTest reads ../deploy. -->
              <excludes><exclude>**/AwsConfigTest.java</exclude><exclude>**/GceConfigTest.java</exclude></excludes>
              <workingDirectory>${project.basedir}/../../aws</workingDirectory>
              <classpathDependencyScopeExclude>runtime</classpathDependencyScopeExclude>
              <useManifestOnlyJar>false</useManifestOnlyJar>
              <additionalClasspathElements>
                <element>${cloud.tests}/lib/*</element>
                <element>${shared}/lib/nodeaddr.jar</element>
              </additionalClasspathElements>
              <reportsDirectory>${cloud.tests}/reports</reportsDirectory>
              <summaryFile>${cloud.tests}/reports/summary.xml</summaryFile>
              <!-- As in the aws module: the SDK must not find this machine's credentials, or its metadata server. -->
              <excludedEnvironmentVariables>AWS_ACCESS_KEY_ID,AWS_PROFILE,AWS_WEB_IDENTITY_TOKEN_FILE,AWS_CONTAINER_CREDENTIALS_RELATIVE_URI,AWS_CONTAINER_CREDENTIALS_FULL_URI</excludedEnvironmentVariables>
              <environmentVariables><HOME>${cloud.tests}/home</HOME></environmentVariables>
              <systemPropertyVariables>
                <aws.disableEc2Metadata>true</aws.disableEc2Metadata>
                <aws.configFile>${cloud.tests}/no-config</aws.configFile>
                <aws.sharedCredentialsFile>${cloud.tests}/no-credentials</aws.sharedCredentialsFile>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A package that needs no Java: this machine's JDK, cut down by jlink, and an archive of the classes. -->
    <profile>
      <id>linux</id>
      <activation><os><name>linux</name></os></activation>
      <properties>
        <runtime>${project.build.directory}/runtime</runtime>
        <class.archives>${project.build.directory}/class-archives</class.archives>
        <package.java>${runtime}</package.java>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>runtime</id>
                <phase>prepare-package</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target>
                    <exec executable="${project.basedir}/src/runtime/link" failonerror="true">
                      <env key="JAVA_HOME" value="${java.home}"/>
                      <arg value="${runtime}"/>
                    </exec>
                    <exec executable="${project.basedir}/src/runtime/share-classes" failonerror="true">
                      <env key="JAVA_HOME" value="${java.home}"/>
                      <arg value="${runtime}"/>
                      <arg value="${shared}/lib"/>
                      <arg value="${project.build.outputTimestamp}"/>
                      <arg pathref="maven.test.classpath"/>
                      <arg value="${class.archives}"/>
                    </exec>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <id>linux</id>
                <phase>package</phase>
                <goals><goal>single</goal></goals>
                <configuration>
                  <descriptors><descriptor>src/assembly/linux.xml</descriptor></descriptors>
                  <finalName>${project.build.finalName}-linux-${os.arch}</finalName>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- An image that needs no registry: the Linux package's runtime, and this machine's C library. -->
    <profile>
      <id>image</id>
      <properties>
        <image.architecture>amd64</image.architecture>
        <image.root>${project.build.directory}/image-root</image.root>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>image-root</id>
                <phase>package</phase>
                <goals><goal>run</goal></goals>
                <configuration>
                  <target>
                    <exec executable="${project.basedir}/src/image/build-root" failonerror="true">
                      <arg value="${image.root}"/>
                      <arg value="${image.architecture}"/>
                      <arg value="${runtime}"/>
                    </exec>
                    <copy file="${class.archives}/image.jsa" todir="${image.root}/opt/nodeaddr"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>buildTar</goal></goals>
              </execution>
            </executions>
            <configuration>
              <from>
                <image>scratch</image>
                <platforms>
                  <platform><os>linux</os><architecture>${image.architecture}</architecture></platform>
                </platforms>
              </from>
              <container>
                <environment><PATH>/usr/local/bin:/opt/java/openjdk/bin</PATH><LANG>C.UTF-8</LANG><MALLOC_ARENA_MAX>2</MALLOC_ARENA_MAX></environment>
              </container>
              <extraDirectories>
                <paths combine.children="append">
                  <path><from>${image.root}</from></path>
                </paths>
                <permissions combine.children="append">
                  <permission><file>/opt/java/openjdk/{bin/*,lib/jspawnhelper}</file><mode>755</mode></permission>
                  <permission><file>/lib*/ld-linux*</file><mode>755</mode></permission>
                </permissions>
              </extraDirectories>
              <outputPaths><tar>${archive.folder}/${project.build.finalName}-image.tar</tar></outputPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Pushes to image.name. Temurin keeps its CAs outside /etc/ssl/certs, which the OpenStack sidecar mounts over. -->
    <profile>
      <id>publish-image</id>
      <properties>
        <image.base>eclipse-temurin:17-jre</image.base>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.google.cloud.tools</groupId>
            <artifactId>jib-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>build</goal></goals>
              </execution>
            </executions>
            <configuration>
              <from>
                <image>${image.base}</image>
                <platforms>
                  <platform><os>linux</os><architecture>amd64</architecture></platform>
                  <platform><os>linux</os><architecture>arm64</architecture></platform>
                </platforms>
              </from>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
