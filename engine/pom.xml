<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec-engine</artifactId>
  <description>Evaluates graphs: plans them, and hands the calls to threads</description>

  <!-- Those with large dependencies come last, so that a first call need not open their jars. -->
  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-mm</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-ir</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-vip</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-hlo</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-llo</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-trt</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-codecache</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-codegen</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
