package dev.tvec.compatibility;

import dev.tvec.Engine;
import dev.tvec.spi.Backend;
import java.io.IOException;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers all that a program or a script can name in the jars on the class path. */
final class Surface {
  private static final Pattern PROPERTY = Pattern.compile("tvec(\\.[a-zA-Z]+)+");
  private static final Pattern COMMAND = Pattern.compile("(?m)^  ([a-z][a-z0-9-]*)\\)");
  private static final Pattern PARENT =
      Pattern.compile("<groupId>(.*)</groupId>\\s*<artifactId>(.*)</artifactId>");

  /** These are public to users, although no module exports them. */
  private static final List<String> UNEXPORTED = List.of("dev.tvec.spark", "dev.tvec.plugin");

  private Surface() {}

  static Facts of(Path root) throws IOException {
    Facts facts = new Facts();
    List<Artifact> artifacts = Artifact.onClassPath();
    List<String> packages =
        Stream.concat(UNEXPORTED.stream(), artifacts.stream().flatMap(Artifact::exports)).toList();
    for (Artifact artifact : artifacts) {
      addNames(artifact, artifacts, facts);
      for (ClassModel type : artifact.classes()) {
        addProperties(type, facts);
        if (packages.contains(type.thisClass().asSymbol().packageName())) {
          Signatures.add(type, facts);
        }
      }
    }
    PARENT
        .matcher(Files.readString(root.resolve("pom.xml")))
        .results()
        .limit(1)
        .forEach(match -> facts.promise("artifact " + match.group(1) + ":" + match.group(2)));
    COMMAND
        .matcher(Files.readString(root.resolve("tvec")))
        .results()
        .forEach(match -> facts.promise("command " + match.group(1)));
    ServiceLoader.load(Backend.class).forEach(each -> facts.promise("backend " + each.name()));
    // No service provides the tiered backend.
    try (Engine engine = Engine.builder().backend("auto").build()) {
      facts.promise("backend " + engine.backend());
    }
    return facts;
  }

  private static void addNames(Artifact artifact, List<Artifact> all, Facts facts) {
    facts.promise("artifact " + artifact.coordinates());
    artifact
        .module()
        .ifPresent(
            module -> {
              facts.promise("module " + module.name() + " in " + artifact.coordinates());
              artifact
                  .readable(all)
                  .forEach(name -> facts.promise("module " + module.name() + " gives " + name));
            });
  }

  private static void addProperties(ClassModel type, Facts facts) {
    for (PoolEntry entry : type.constantPool()) {
      if (entry instanceof StringEntry text && PROPERTY.matcher(text.stringValue()).matches()) {
        facts.promise("property " + text.stringValue());
      }
    }
  }
}
