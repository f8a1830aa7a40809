<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec-vip</artifactId>
  <description>The virtual vector ISA, its interpreter and the backend SPI</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <!-- Not under generated-sources, which the linters skip. -->
    <expanded.sources>${project.build.directory}/expanded-sources</expanded.sources>
    <loop.writer>${project.build.directory}/loop-writer</loop.writer>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-ir</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>write-loops</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target xmlns:unless="ant:unless">
                <fileset id="writer" dir="${project.basedir}/src"
                         includes="build/**/*.java main/**/Opcode.java main/**/LaneType.java"/>
                <dependset>
                  <srcfileset refid="writer"/>
                  <targetfileset dir="${expanded.sources}" erroronmissingdir="false"/>
                </dependset>
                <available property="written" file="${expanded.sources}/dev/tvec/vip/interpreter/Loops.java"/>
                <sequential unless:set="written">
                  <apply executable="${java.home}/bin/javac" parallel="true" failonerror="true">
                    <arg value="-d"/>
                    <arg path="${loop.writer}"/>
                    <fileset refid="writer"/>
                  </apply>
                  <java classname="dev.tvec.vip.build.WriteLoops" classpath="${loop.writer}"
                        fork="true" failonerror="true">
                    <arg path="${expanded.sources}/dev/tvec/vip/interpreter"/>
                  </java>
                </sequential>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <id>loops</id>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${expanded.sources}</source>
              </sources>
            </configuration>
          </execution>
          <!-- The linters see the writer with the tests. -->
          <execution>
            <id>writer</id>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>src/build/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
