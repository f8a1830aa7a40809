package dev.tvec.compatibility;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Requires;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** One of tvec's jars. Its classes are parsed and not loaded, so Spark need not be present. */
record Artifact(String coordinates, Optional<ModuleDescriptor> module, List<ClassModel> classes) {
  static List<Artifact> onClassPath() throws IOException {
    List<Artifact> artifacts = new ArrayList<>();
    for (String path : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (path.endsWith(".jar") && new File(path).getName().startsWith("tvec")) {
        try (ZipFile jar = new ZipFile(path)) {
          artifacts.add(read(jar));
        }
      }
    }
    // This module's own jar is empty, and is never released.
    artifacts.removeIf(artifact -> artifact.classes().isEmpty());
    if (artifacts.isEmpty()) {
      throw new IOException("the class path has no jar of tvec; run this through ./tvec");
    }
    return artifacts;
  }

  private static Artifact read(ZipFile jar) throws IOException {
    Properties maven = new Properties();
    Optional<ModuleDescriptor> module = Optional.empty();
    List<ClassModel> classes = new ArrayList<>();
    for (ZipEntry entry : Collections.list(jar.entries())) {
      try (InputStream in = jar.getInputStream(entry)) {
        if (entry.getName().endsWith("/pom.properties")) {
          maven.load(in);
        } else if (entry.getName().equals("module-info.class")) {
          module = Optional.of(ModuleDescriptor.read(ByteBuffer.wrap(in.readAllBytes())));
        } else if (entry.getName().endsWith(".class")) {
          classes.add(ClassFile.of().parse(in.readAllBytes()));
        }
      }
    }
    return new Artifact(
        maven.getProperty("groupId") + ":" + maven.getProperty("artifactId"), module, classes);
  }

  /** The packages that it exports to everyone. */
  Stream<String> exports() {
    return module.stream()
        .flatMap(descriptor -> descriptor.exports().stream())
        .filter(exported -> !exported.isQualified())
        .map(Exports::source);
  }

  /** The packages that a user's module may use once it requires this one. */
  Stream<String> readable(List<Artifact> all) {
    List<String> passedOn =
        module.stream()
            .flatMap(descriptor -> descriptor.requires().stream())
            .filter(required -> required.modifiers().contains(Requires.Modifier.TRANSITIVE))
            .map(Requires::name)
            .toList();
    return Stream.concat(
        exports(),
        all.stream()
            .filter(
                other -> other.module.filter(each -> passedOn.contains(each.name())).isPresent())
            .flatMap(other -> other.readable(all)));
  }
}
