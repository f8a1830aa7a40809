<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tvec</groupId>
    <artifactId>tvec-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tvec-codegen</artifactId>
  <description>Backends that turn VIP into classes</description>

  <dependencies>
    <dependency>
      <groupId>dev.tvec</groupId>
      <artifactId>tvec-vip</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>1.18.17</version>
    </dependency>
    <dependency>
      <groupId>org.javassist</groupId>
      <artifactId>javassist</artifactId>
      <version>3.33.0-GA</version>
    </dependency>
  </dependencies>
</project>
