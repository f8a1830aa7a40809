package dev.tvec.compatibility;

import static java.lang.reflect.AccessFlag.FINAL;
import static java.lang.reflect.AccessFlag.INTERFACE;
import static java.lang.reflect.AccessFlag.PROTECTED;
import static java.lang.reflect.AccessFlag.PUBLIC;
import static java.lang.reflect.AccessFlag.STATIC;
import static java.lang.reflect.AccessFlag.SYNTHETIC;
import static java.lang.reflect.AccessFlag.VARARGS;

import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A field, method or constructor.
 *
 * @param key the name and descriptor, by which compiled programs link to it
 * @param details what else their sources depend on
 */
record Member(String key, Set<AccessFlag> flags, String details) {
  static List<Member> of(ClassModel type) {
    return Stream.concat(
            type.fields().stream().map(Member::ofField),
            type.methods().stream().map(Member::ofMethod))
        .toList();
  }

  private static Member ofField(FieldModel field) {
    // Compilers copy a constant's value into programs.
    String value =
        field
            .findAttribute(Attributes.constantValue())
            .map(attribute -> " = " + attribute.constant().constantValue())
            .orElse(field.flags().has(FINAL) ? "" : " assignable");
    return new Member(
        field.fieldName().stringValue() + ":" + field.fieldType().stringValue(),
        field.flags().flags(),
        generics(field) + value);
  }

  private static Member ofMethod(MethodModel method) {
    List<String> thrown =
        method.findAttribute(Attributes.exceptions()).stream()
            .flatMap(attribute -> attribute.exceptions().stream())
            .map(ClassEntry::asInternalName)
            .sorted()
            .toList();
    return new Member(
        method.methodName().stringValue() + method.methodType().stringValue(),
        method.flags().flags(),
        generics(method)
            + (method.flags().has(VARARGS) ? " varargs" : "")
            + (thrown.isEmpty() ? "" : " throws " + thrown));
  }

  private static String generics(AttributedElement member) {
    return member
        .findAttribute(Attributes.signature())
        .map(attribute -> " as " + attribute.signature().stringValue())
        .orElse("");
  }

  boolean has(AccessFlag flag) {
    return flags.contains(flag);
  }

  boolean isVisible() {
    return (has(PUBLIC) || has(PROTECTED)) && !has(SYNTHETIC);
  }

  boolean isConstructor() {
    return key.startsWith(ConstantDescs.INIT_NAME);
  }

  boolean isInherited(ClassModel owner) {
    return !isConstructor() && !(isMethod() && has(STATIC) && owner.flags().has(INTERFACE));
  }

  boolean isOverridable() {
    return isMethod() && !isConstructor() && !has(STATIC) && !has(FINAL);
  }

  private boolean isMethod() {
    return key.contains("(");
  }

  String text() {
    return (has(STATIC) ? "static " : "") + key + details;
  }
}
