package dev.tvec.compatibility;

import static java.lang.reflect.AccessFlag.ABSTRACT;
import static java.lang.reflect.AccessFlag.FINAL;
import static java.lang.reflect.AccessFlag.INTERFACE;
import static java.lang.reflect.AccessFlag.PUBLIC;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassSignature;
import java.lang.classfile.Signature;
import java.lang.classfile.attribute.InnerClassInfo;
import java.lang.classfile.constantpool.ClassEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The facts about one type on which compiled programs and their sources depend. */
final class Signatures {
  private final ClassModel type;
  private final String name;
  private final Facts facts;

  private Signatures(ClassModel type, Facts facts) {
    this.type = type;
    this.name = nameOf(type);
    this.facts = facts;
  }

  static void add(ClassModel type, Facts facts) {
    if (isVisible(type)) {
      Signatures signatures = new Signatures(type, facts);
      signatures.addDeclaration();
      signatures.addMembers();
    }
  }

  private void addDeclaration() {
    facts.promise(name + (type.flags().has(INTERFACE) ? " is an interface" : " is a class"));
    List<String> parameters =
        generics(type).stream()
            .flatMap(signature -> signature.typeParameters().stream())
            .map(Signatures::text)
            .toList();
    if (!parameters.isEmpty()) {
      facts.promise(name + " takes " + parameters);
    }
    // A record pattern lists every component, in order.
    type.findAttribute(Attributes.record())
        .map(record -> record.components().stream().map(each -> each.name().stringValue()).toList())
        .ifPresent(components -> facts.promise(name + " has the components " + components));
    nesting(type)
        .filter(nested -> (nested.flagsMask() & ClassFile.ACC_STATIC) != 0)
        .ifPresent(_ -> facts.promise(name + " is static"));
    if (!type.flags().has(ABSTRACT) && hasConstructor()) {
      facts.promise(name + " is instantiable");
    }
    if (isExtensible()) {
      facts.promise(name + " is extensible");
    }
    if (isImplementable()) {
      facts.promise(name + Facts.IMPLEMENTABLE);
    }
  }

  private void addMembers() {
    Set<String> seen = new HashSet<>();
    for (ClassModel owner : lineage()) {
      // What a hidden supertype declares is recorded nowhere else.
      boolean isOwn = owner == type || !isVisible(owner);
      if (!isOwn) {
        addSupertype(owner);
      }
      for (Member member : Member.of(owner)) {
        if ((owner != type && !member.isInherited(owner)) || !seen.add(member.key())) {
          continue;
        }
        if (member.has(ABSTRACT) && isImplementable()) {
          facts.promise(name + Facts.DEMANDS + member.key());
        }
        if (member.isVisible()) {
          addMember(member, isOwn);
        }
      }
    }
  }

  private void addSupertype(ClassModel ancestor) {
    if (ancestor.superclass().isEmpty()) {
      return;
    }
    facts.promise(name + " extends " + nameOf(ancestor));
    // With its type arguments, from whichever type of the lineage names it.
    String prefix = "L" + ancestor.thisClass().asInternalName() + "<";
    lineage().stream()
        .flatMap(each -> generics(each).stream())
        .flatMap(
            each ->
                Stream.concat(
                    Stream.of(each.superclassSignature()),
                    each.superinterfaceSignatures().stream()))
        .map(Signature::signatureString)
        .filter(text -> text.startsWith(prefix))
        .limit(1)
        .forEach(text -> facts.promise(name + " extends " + text));
  }

  private void addMember(Member member, boolean isOwn) {
    List<String> lines = new ArrayList<>();
    lines.add(name + (member.has(PUBLIC) ? " has public " : " has protected ") + member.text());
    if (isExtensible() && member.isOverridable()) {
      lines.add(name + " lets override " + member.key());
    }
    lines.forEach(isOwn ? facts::promise : facts::imply);
    facts.imply(name + " has protected " + member.text());
  }

  private boolean hasConstructor() {
    return Member.of(type).stream().anyMatch(each -> each.isConstructor() && each.isVisible());
  }

  private boolean isExtensible() {
    return !type.flags().has(FINAL)
        && type.findAttribute(Attributes.permittedSubclasses()).isEmpty()
        && (type.flags().has(INTERFACE) || hasConstructor());
  }

  private boolean isImplementable() {
    return type.flags().has(INTERFACE) || isExtensible();
  }

  /**
   * The type, its superclasses and then their interfaces: the order in which Java finds members.
   */
  private List<ClassModel> lineage() {
    List<ClassModel> lineage = new ArrayList<>(List.of(type));
    for (int i = 0; i < lineage.size(); i++) {
      lineage.get(i).superclass().flatMap(Signatures::find).ifPresent(lineage::add);
    }
    for (int i = 0; i < lineage.size(); i++) {
      lineage.get(i).interfaces().forEach(entry -> find(entry).ifPresent(lineage::add));
    }
    return lineage;
  }

  /** Empty for a type of Spark. */
  private static Optional<ClassModel> find(ClassEntry entry) {
    try (InputStream in =
        Signatures.class.getResourceAsStream("/" + entry.asInternalName() + ".class")) {
      return in == null ? Optional.empty() : Optional.of(ClassFile.of().parse(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isVisible(ClassModel type) {
    return type.flags().has(PUBLIC)
        && nesting(type)
            .flatMap(InnerClassInfo::outerClass)
            .flatMap(Signatures::find)
            .map(Signatures::isVisible)
            .orElse(true);
  }

  private static Optional<InnerClassInfo> nesting(ClassModel type) {
    return type.findAttribute(Attributes.innerClasses()).stream()
        .flatMap(attribute -> attribute.classes().stream())
        .filter(nested -> nested.innerClass().equals(type.thisClass()))
        .findFirst();
  }

  private static Optional<ClassSignature> generics(ClassModel type) {
    return type.findAttribute(Attributes.signature()).map(each -> each.asClassSignature());
  }

  private static String text(Signature.TypeParam parameter) {
    return parameter.identifier()
        + Stream.concat(parameter.classBound().stream(), parameter.interfaceBounds().stream())
            .map(Signature::signatureString)
            .toList();
  }

  private static String nameOf(ClassModel type) {
    return type.thisClass().asInternalName().replace('/', '.');
  }
}
