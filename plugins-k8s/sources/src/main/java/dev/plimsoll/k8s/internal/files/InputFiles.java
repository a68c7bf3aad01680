package dev.plimsoll.k8s.internal.files;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.formats.archive.Unpacker;
import dev.plimsoll.k8s.internal.files.InputFile.Source;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.toolkit.FileErrors;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that may hold objects, in what the user named: files, folders and archives. */
final class InputFiles {
  private static final Logger LOG = System.getLogger(InputFiles.class.getName());

  private static final String COMPRESSED = "(\\.(gz|zst|xz))?$";
  private static final Pattern MANIFEST =
      Pattern.compile("(?i)(\\.(ya?ml|jsonl?|ndjson)|(^|/)kustomization)" + COMPRESSED);
  private static final Pattern ARCHIVE =
      Pattern.compile("(?i)\\.(zip|tar|tgz|txz|tzst)" + COMPRESSED);

  /** Hidden entries are editors' and tools' own, such as .git and ._pod.yaml. */
  private static final Pattern HIDDEN = Pattern.compile("(^|/)(\\.(?!\\.?/)|__MACOSX/)");

  /** Takes each file, in the order of the arguments and within a folder by name. */
  interface Visitor {
    void read(InputFile file, InputStream content) throws IOException;

    /** Takes a file whose name shows that it holds no objects. */
    void skip(InputFile file);
  }

  private final Unpacker unpacker = new Unpacker(Unpacker.Limits.DEFAULT);
  private final Map<Path, String> names;
  private final boolean recursive;
  private final Visitor visitor;

  /** Takes the names of any files that are not to be called by their paths. */
  InputFiles(Map<Path, String> names, boolean recursive, Visitor visitor) {
    this.names = names;
    this.recursive = recursive;
    this.visitor = visitor;
  }

  static String nameOf(Path path) {
    return isStandardInput(path) ? Origin.STANDARD_INPUT : path.toString();
  }

  private static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  void visit(Path path) {
    if (isStandardInput(path) || !Files.isDirectory(path)) {
      visitFile(path, Source.NAMED);
      return;
    }
    boolean leftFolders = false;
    for (Path entry : entriesOf(path)) {
      InputFile file = new InputFile(entry.toString(), Source.FOLDER);
      boolean archive = ARCHIVE.matcher(file.path()).find();
      if (Files.isDirectory(entry) || (archive && !recursive)) {
        leftFolders |= !recursive;
      } else if (archive || MANIFEST.matcher(file.path()).find()) {
        visitFile(entry, Bundles.holds(file) ? Source.COLLECTED : Source.FOLDER);
      } else {
        visitor.skip(file);
      }
    }
    if (leftFolders) {
      LOG.log(
          Level.WARNING, "the folders and archives within " + path + " are not read without -R");
    }
  }

  private List<Path> entriesOf(Path folder) {
    try (Stream<Path> tree =
        Files.walk(folder, recursive ? Integer.MAX_VALUE : 1, FileVisitOption.FOLLOW_LINKS)) {
      return tree.skip(1)
          .filter(entry -> !isHidden(folder.relativize(entry).toString()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder.toString(), e);
    } catch (UncheckedIOException e) {
      throw FileErrors.cannotRead(folder.toString(), requireNonNull(e.getCause()));
    }
  }

  private static boolean isHidden(String path) {
    return HIDDEN.matcher(path.replace(File.separatorChar, '/')).find();
  }

  private void visitFile(Path path, Source source) {
    String name = names.getOrDefault(path, nameOf(path));
    try (InputStream opened = isStandardInput(path) ? null : Files.newInputStream(path)) {
      unpacker.unpack(name, opened == null ? System.in : opened, member -> visit(member, source));
    } catch (UncheckedIOException e) {
      throw FileErrors.cannotRead(name, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw FileErrors.cannotRead(name, e);
    }
  }

  private void visit(Unpacker.Member member, Source outside) throws IOException {
    if (member.path().isEmpty()) {
      visitor.read(new InputFile(member.name(), outside), member.content());
      return;
    }
    InputFile file = new InputFile(member.name(), Source.COLLECTED);
    if (isHidden(member.path().get())) {
      return;
    }
    if (MANIFEST.matcher(file.path()).find()) {
      visitor.read(file, member.content());
    } else {
      visitor.skip(file);
    }
  }
}
