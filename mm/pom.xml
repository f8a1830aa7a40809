<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec-mm</artifactId>
  <description>Element types, storage and the buffer pool</description>

  <properties>
    <test.flags>${lincheck.flags}</test.flags>
    <!-- Not under generated-sources, which the linters skip. -->
    <expanded.sources>${project.build.directory}/expanded-sources</expanded.sources>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>${lincheck.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>expand-moves</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- A copy is skipped unless the template is newer, but the table below counts too. -->
                <dependset>
                  <srcfilelist dir="${project.basedir}" files="pom.xml"/>
                  <targetfileset dir="${expanded.sources}" erroronmissingdir="false"/>
                </dependset>
                <macrodef name="moves">
                  <attribute name="name"/>
                  <attribute name="primitive"/>
                  <attribute name="layout"/>
                  <attribute name="fromBits"/>
                  <attribute name="toBits" default="element"/>
                  <attribute name="toMemory" default="element"/>
                  <attribute name="afterLoad" default=""/>
                  <sequential>
                    <copy file="${project.basedir}/src/main/templates/TypedMoves.java.template"
                          tofile="${expanded.sources}/dev/tvec/mm/@{name}Moves.java"
                          encoding="UTF-8" granularity="0">
                      <filterset>
                        <filter token="name" value="@{name}"/>
                        <filter token="primitive" value="@{primitive}"/>
                        <filter token="layout" value="@{layout}"/>
                        <filter token="fromBits" value="@{fromBits}"/>
                        <filter token="toBits" value="@{toBits}"/>
                        <filter token="toMemory" value="@{toMemory}"/>
                        <filter token="afterLoad" value="@{afterLoad}"/>
                      </filterset>
                    </copy>
                  </sequential>
                </macrodef>
                <moves name="Boolean" primitive="boolean" layout="JAVA_BYTE"
                       fromBits="bits != 0" toBits="element ? 1 : 0"
                       toMemory="(byte) (element ? 1 : 0)" afterLoad=" != 0"/>
                <moves name="Byte" primitive="byte" layout="JAVA_BYTE" fromBits="(byte) bits"/>
                <moves name="Short" primitive="short" layout="JAVA_SHORT_UNALIGNED" fromBits="(short) bits"/>
                <moves name="Int" primitive="int" layout="JAVA_INT_UNALIGNED" fromBits="(int) bits"/>
                <moves name="Long" primitive="long" layout="JAVA_LONG_UNALIGNED" fromBits="bits"/>
                <moves name="Float" primitive="float" layout="JAVA_FLOAT_UNALIGNED"
                       fromBits="Float.intBitsToFloat((int) bits)" toBits="Float.floatToRawIntBits(element)"/>
                <moves name="Double" primitive="double" layout="JAVA_DOUBLE_UNALIGNED"
                       fromBits="Double.longBitsToDouble(bits)" toBits="Double.doubleToRawLongBits(element)"/>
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
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${expanded.sources}</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
