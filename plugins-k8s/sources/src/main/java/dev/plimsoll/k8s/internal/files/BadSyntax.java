package dev.plimsoll.k8s.internal.files;

/** A file cannot be read as objects. The message never quotes the file, which may hold a Secret. */
final class BadSyntax extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int line;

  BadSyntax(int line, String message) {
    super(message);
    this.line = line;
  }
}
