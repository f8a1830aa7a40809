package dev.tvec.engine;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tvec.frontend.trace.Tracing;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A request passes down through the engine, and nothing calls back up. */
class LayeringTest {
  /** Each package uses only those after it. The last stands for all that runs a plan. */
  private static final List<String> LAYERS =
      List.of(
          "dev.tvec.engine",
          "dev.tvec.engine.stream",
          "dev.tvec.engine.resolve",
          "dev.tvec.frontend.slope",
          "dev.tvec.frontend.trace",
          "dev.tvec.frontend.derive",
          "dev.tvec.engine.plan",
          "dev.tvec.engine.run");

  /** Stops at a dollar sign, so that a nested class counts as its top-level one. */
  private static final Pattern NAME = Pattern.compile("dev/tvec/[\\w/]+");

  /** For each top-level class of the engine and the frontend, the others that it uses. */
  private static final Map<String, Set<String>> USES = new TreeMap<>();

  @BeforeAll
  static void readClasses() throws IOException, URISyntaxException {
    for (Class<?> member : List.of(Evaluator.class, Tracing.class)) {
      Path home = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(home)) {
        readAll(home);
      } else {
        try (FileSystem jar = FileSystems.newFileSystem(home)) {
          readAll(jar.getPath("/"));
        }
      }
    }
    assertTrue(USES.keySet().stream().map(LayeringTest::packageOf).toList().containsAll(LAYERS));
  }

  private static void readAll(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve("dev"))) {
      for (Path file :
          files.filter(each -> each.getFileName().toString().matches("[A-Z].*\\.class")).toList()) {
        read(ClassFile.of().parse(file));
      }
    }
  }

  private static void read(ClassModel model) {
    String user = namesIn(model.thisClass().asInternalName()).getFirst();
    Set<String> used = USES.computeIfAbsent(user, _ -> new HashSet<>());
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof Utf8Entry text) {
        used.addAll(namesIn(text.stringValue()));
      }
    }
    used.remove(user);
  }

  private static List<String> namesIn(String text) {
    return NAME.matcher(text).results().map(name -> name.group().replace('/', '.')).toList();
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('.'));
  }

  private static int layerOf(String name) {
    int layer = LAYERS.indexOf(packageOf(name));
    return layer >= 0 ? layer : LAYERS.size() - 1;
  }

  @Test
  void noPackageUsesOneAboveIt() {
    USES.forEach(
        (user, used) -> {
          for (String name : used) {
            assertTrue(layerOf(user) <= layerOf(name), user + " uses " + name);
          }
        });
  }

  /** Tracing recurses, as functions nest; evaluating does so only through {@code Values}. */
  @Test
  void noClassOnTheWayToAPlanIsInACycle() {
    for (String name : USES.keySet()) {
      if (name.startsWith("dev.tvec.engine") && layerOf(name) < LAYERS.size() - 1) {
        assertFalse(reachedFrom(name).contains(name), name + " is in a cycle");
      }
    }
  }

  private static Set<String> reachedFrom(String start) {
    Set<String> reached = new HashSet<>();
    Deque<String> left = new ArrayDeque<>(List.of(start));
    while (!left.isEmpty()) {
      for (String used : USES.getOrDefault(left.removeFirst(), Set.of())) {
        if (reached.add(used)) {
          left.add(used);
        }
      }
    }
    return reached;
  }
}
