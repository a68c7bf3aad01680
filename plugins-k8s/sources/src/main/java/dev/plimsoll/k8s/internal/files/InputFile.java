package dev.plimsoll.k8s.internal.files;

import java.io.File;

/**
 * One plain file of the input.
 *
 * @param name what messages call it, which is its path, through any archives
 */
record InputFile(String name, Source source) {
  /** How a file came to be read, which decides what becomes of one that cannot be. */
  enum Source {
    /** The user named it, so anything in it that is no object is an error. */
    NAMED,
    /** It is in a folder. What is no object is skipped, but a broken manifest is an error. */
    FOLDER,
    /** It is in an archive or a bundle, which the user cannot mend, so a broken one is a gap. */
    COLLECTED
  }

  /** Returns its name with forward slashes. */
  String path() {
    return name.replace(File.separatorChar, '/');
  }

  /** Returns the start of its path, up to and with the last slash. */
  String folder() {
    return path().substring(0, path().lastIndexOf('/') + 1);
  }

  String fileName() {
    return path().substring(folder().length());
  }
}
