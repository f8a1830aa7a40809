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
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-ir</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
