<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec-opencl</artifactId>
  <description>Runs stages on a GPU, through the system's OpenCL library</description>

  <properties>
    <!-- These tests need no OpenCL, and find none on any machine. -->
    <test.flags>--illegal-native-access=deny</test.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-vip</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
