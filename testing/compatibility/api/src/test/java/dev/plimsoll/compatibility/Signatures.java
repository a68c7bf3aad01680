package dev.plimsoll.compatibility;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * Turns a jar's public API into text, and that text into a jar of classes without code.
 *
 * <p>The first line names the module. Each type follows after an empty line, with one indented line
 * for each member. Names, descriptors and generic signatures are spelled as in a class file.
 */
final class Signatures {
  private static final int VISIBLE = Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED;

  /** The access flags that a caller can notice. */
  private enum Flag {
    PUBLIC(Opcodes.ACC_PUBLIC),
    PROTECTED(Opcodes.ACC_PROTECTED),
    STATIC(Opcodes.ACC_STATIC),
    FINAL(Opcodes.ACC_FINAL),
    ABSTRACT(Opcodes.ACC_ABSTRACT),
    VARARGS(Opcodes.ACC_VARARGS),
    INTERFACE(Opcodes.ACC_INTERFACE),
    ANNOTATION(Opcodes.ACC_ANNOTATION),
    ENUM(Opcodes.ACC_ENUM);

    final int bit;

    Flag(int bit) {
      this.bit = bit;
    }
  }

  /**
   * One line of the text.
   *
   * @param type a member's descriptor, or a class's superclass
   * @param others a method's exceptions, or a class's interfaces
   */
  private record Declaration(
      int access, String name, String type, String generic, List<String> others) {
    static Declaration parse(String line) {
      List<String> words = List.of(line.strip().split(" "));
      int access = 0;
      for (String flag : words.get(2).split(",", -1)) {
        access |= Flag.valueOf(flag).bit;
      }
      Map<String, String> extras = new HashMap<>();
      for (int i = 3; i < words.size(); i += 2) {
        extras.put(words.get(i), words.get(i + 1));
      }
      String others = extras.getOrDefault("throws", extras.get("implements"));
      return new Declaration(
          access,
          words.get(0),
          words.get(1),
          extras.get("generic"),
          others == null ? List.of() : List.of(others.split(",")));
    }

    boolean isMethod() {
      return type.startsWith("(");
    }

    boolean isVisible() {
      return (access & VISIBLE) != 0 && (access & Opcodes.ACC_SYNTHETIC) == 0;
    }

    @Override
    public String toString() {
      String flags =
          Arrays.stream(Flag.values())
              .filter(flag -> (access & flag.bit) != 0)
              .map(Flag::name)
              .collect(joining(","));
      String keyword = isMethod() ? " throws " : " implements ";
      return String.join(" ", name, type, flags)
          + (others.isEmpty() ? "" : keyword + String.join(",", others))
          + (generic == null ? "" : " generic " + generic);
    }
  }

  private Signatures() {}

  /** Prints the text of the jar that is named. The {@code remake} script runs this. */
  public static void main(String[] arguments) throws IOException {
    of(Path.of(arguments[0])).forEach(System.out::println);
  }

  /** Returns each type and member that code outside the jar may use, sorted. */
  static List<String> of(Path jar) throws IOException {
    String module = ModuleFinder.of(jar).findAll().iterator().next().descriptor().name();
    List<String> lines = new ArrayList<>(List.of("module " + module));
    Map<String, ClassNode> classes = classesIn(jar);
    for (ClassNode type : classes.values()) {
      if (!type.name.contains("/internal/") && isReachable(type.name, classes)) {
        lines.add("");
        lines.add(declarationOf(type).toString());
        membersOf(type)
            .filter(Declaration::isVisible)
            .map(member -> "  " + member)
            .sorted()
            .forEach(lines::add);
      }
    }
    return lines;
  }

  private static Map<String, ClassNode> classesIn(Path jar) throws IOException {
    Map<String, ClassNode> classes = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class")) {
          ClassNode type = new ClassNode();
          new ClassReader(zip.getInputStream(entry)).accept(type, ClassReader.SKIP_CODE);
          classes.put(type.name, type);
        }
      }
    }
    return classes;
  }

  private static boolean isReachable(String name, Map<String, ClassNode> classes) {
    int nested = name.lastIndexOf('$');
    return declarationOf(classes.get(name)).isVisible()
        && (nested < 0 || isReachable(name.substring(0, nested), classes));
  }

  private static Declaration declarationOf(ClassNode type) {
    // A nested class has its declared access in the table of inner classes.
    int access =
        type.innerClasses.stream()
            .filter(inner -> inner.name.equals(type.name))
            .mapToInt(inner -> inner.access)
            .findFirst()
            .orElse(type.access);
    return new Declaration(access, type.name, type.superName, type.signature, type.interfaces);
  }

  private static Stream<Declaration> membersOf(ClassNode type) {
    return Stream.concat(
        type.fields.stream()
            .map(f -> new Declaration(f.access, f.name, f.desc, f.signature, List.of())),
        type.methods.stream()
            .map(m -> new Declaration(m.access, m.name, m.desc, m.signature, m.exceptions)));
  }

  /** Writes a jar whose classes declare what the lines say. */
  static Path writeJar(List<String> lines, Path jar) throws IOException {
    List<String> blocks = List.of(String.join("\n", lines).split("\n\n"));
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String block : blocks.subList(1, blocks.size())) {
        List<Declaration> declarations = block.lines().map(Declaration::parse).toList();
        Declaration type = declarations.get(0);
        zip.putNextEntry(new ZipEntry(type.name + ".class"));
        zip.write(classFile(type, declarations.subList(1, declarations.size())));
      }
    }
    return jar;
  }

  private static byte[] classFile(Declaration type, List<Declaration> members) {
    ClassWriter out = new ClassWriter(0);
    String[] interfaces = type.others.toArray(String[]::new);
    out.visit(Opcodes.V17, type.access, type.name, type.generic, type.type, interfaces);
    int nested = type.name.lastIndexOf('$');
    if (nested >= 0) {
      out.visitInnerClass(
          type.name, type.name.substring(0, nested), type.name.substring(nested + 1), type.access);
    }
    for (Declaration member : members) {
      if (member.isMethod()) {
        String[] exceptions = member.others.toArray(String[]::new);
        out.visitMethod(member.access, member.name, member.type, member.generic, exceptions);
      } else {
        out.visitField(member.access, member.name, member.type, member.generic, null);
      }
    }
    return out.toByteArray();
  }
}
