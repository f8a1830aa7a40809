<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec</artifactId>
  <description>Data-parallel vectors for Java, fused and compiled to SIMD at run time</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
