<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec-plugin-example</artifactId>
  <description>A backend in a jar of its own</description>

  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-vip</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-conformance</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
