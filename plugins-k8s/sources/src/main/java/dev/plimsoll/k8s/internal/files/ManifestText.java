package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.archive.Encryption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A file's text, less what tools print around manifests: the logs in {@code kubectl cluster-info
 * dump}, Helm's preamble and notes, and Markdown's code fences. Those lines become empty, so that
 * the rest keep their numbers.
 */
final class ManifestText extends Reader {
  /** Stands for bytes that are not text, which only a log may hold. Unicode assigns it nothing. */
  private static final char MALFORMED = 0xFDEF;

  private static final char BYTE_ORDER_MARK = 0xFEFF;
  static final char NO_BREAK_SPACE = 0xA0;

  /** No marker is longer than this. */
  private static final int LONGEST_MARKER = 1024;

  private static final String LOG_START = "==== START logs for container ";
  private static final Pattern PREAMBLE =
      Pattern.compile(
          "(WARNING|Warning): |Release \"|Hang tight |Getting updates |Saving \\d+ charts"
              + "|\\w+\\.go:\\d+: |(time|level)=");
  private static final Pattern STRAY =
      Pattern.compile("```|Pulled: |Digest: sha|(HOOKS|MANIFEST):$|Cluster info dumped to ");
  private static final Pattern MANIFEST_START = Pattern.compile("---|\\{|apiVersion:|kind:");

  private enum Section {
    START,
    PREAMBLE,
    /** Helm's account of a release, with its values, which may look like anything. */
    RELEASE,
    MANIFESTS,
    NOTES,
    LOG
  }

  private final Reader in;
  private final char[] buffer = new char[1 << 14];
  private int position;
  private int limit;

  /** The end of the part of a line that is being handed out. */
  private int partEnd;

  private boolean ended;
  private int line;
  private int firstNoBreakSpace;
  private boolean atLineStart = true;
  private boolean keepsLine;
  private Section section = Section.START;
  private String logEnd = "";

  /** A fault that is thrown once the text before it has been read. */
  private @Nullable BadSyntax damage;

  ManifestText(InputStream bytes) throws IOException {
    byte[] head = bytes.readNBytes(Encryption.HEAD_BYTES);
    Encryption.adviceOn(head).ifPresent(advice -> damage = new BadSyntax(1, "this " + advice));
    YamlUnicodeReader encoding = new YamlUnicodeReader(new ByteArrayInputStream(head));
    encoding.read(buffer, 0, 0);
    in =
        new InputStreamReader(
            new SequenceInputStream(new ByteArrayInputStream(head), bytes),
            encoding
                .getEncoding()
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(MALFORMED)));
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = 0;
    while (count < length && damage == null && (position < partEnd || nextPart())) {
      int taken = Math.min(length - count, partEnd - position);
      System.arraycopy(buffer, position, into, offset + count, taken);
      position += taken;
      count += taken;
    }
    if (count == 0 && damage != null) {
      throw damage;
    }
    return count == 0 && length > 0 ? -1 : count;
  }

  /** Adds a likely cause to a problem in text that seems to have been copied from a web page. */
  BadSyntax explain(BadSyntax problem) {
    return firstNoBreakSpace == 0 || Math.abs(firstNoBreakSpace - problem.line) > 1
        ? problem
        : new BadSyntax(
            problem.line,
            problem.getMessage() + " (line " + firstNoBreakSpace + " has a no-break space)");
  }

  /** Moves to the next line, or to the next part of one that is longer than the buffer. */
  private boolean nextPart() throws IOException {
    int end = endOfLine();
    if (end == limit && !ended) {
      fill();
      end = endOfLine();
    }
    if (position == limit) {
      if (section == Section.LOG) {
        damage = new BadSyntax(line, "a container's log has no end; was the file cut short?");
      }
      return false;
    }
    boolean whole = end < limit || ended;
    partEnd = end < limit ? end + 1 : limit;
    if (atLineStart) {
      line++;
      position += buffer[position] == BYTE_ORDER_MARK ? 1 : 0;
      keepsLine = keeps(end);
    }
    atLineStart = whole;
    if (keepsLine) {
      checkText(end);
      return damage == null;
    }
    if (whole) {
      // A log's last line may lack its line break, so the marker need not start a line.
      if (section == Section.LOG
          && text(Math.max(position, end - LONGEST_MARKER), end).endsWith(logEnd)) {
        section = Section.MANIFESTS;
      }
      position = end;
    } else {
      partEnd = limit - LONGEST_MARKER;
      position = partEnd;
    }
    return true;
  }

  private int endOfLine() {
    int end = position;
    while (end < limit && buffer[end] != '\n') {
      end++;
    }
    return end;
  }

  private void fill() throws IOException {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    position = 0;
    partEnd = 0;
    while (limit < buffer.length && !ended) {
      int count = in.read(buffer, limit, buffer.length - limit);
      ended = count < 0;
      limit += Math.max(0, count);
    }
  }

  private void checkText(int end) {
    for (int i = position; i < end; i++) {
      if (buffer[i] == MALFORMED) {
        damage = new BadSyntax(line, "it is not UTF-8 text");
      } else if (buffer[i] == NO_BREAK_SPACE && firstNoBreakSpace == 0) {
        firstNoBreakSpace = line;
      }
    }
  }

  /** Says whether the line that starts here belongs to a manifest, and follows the sections. */
  private boolean keeps(int end) {
    if (section == Section.LOG) {
      return false;
    }
    if (section == Section.MANIFESTS
        && (position == end
            || !(buffer[position] == '='
                || buffer[position] == '`'
                || Character.isUpperCase(buffer[position])))) {
      return true;
    }
    String text = text(position, Math.min(end, position + LONGEST_MARKER));
    if (STRAY.matcher(text).lookingAt()) {
      section = section == Section.RELEASE && text.endsWith(":") ? Section.MANIFESTS : section;
      return false;
    }
    section = sectionOf(text);
    return section == Section.MANIFESTS || section == Section.START;
  }

  private Section sectionOf(String text) {
    if (text.startsWith(LOG_START)) {
      logEnd = text.replaceFirst("START", "END");
      return Section.LOG;
    }
    if (text.startsWith("NAME: ") && section != Section.MANIFESTS) {
      return Section.RELEASE;
    }
    if (text.startsWith("LAST DEPLOYED: ")) {
      return Section.RELEASE;
    }
    return switch (section) {
      case START ->
          text.isEmpty()
              ? Section.START
              : PREAMBLE.matcher(text).lookingAt() ? Section.PREAMBLE : Section.MANIFESTS;
      case PREAMBLE -> MANIFEST_START.matcher(text).lookingAt() ? Section.MANIFESTS : section;
      case MANIFESTS -> text.equals("NOTES:") ? Section.NOTES : section;
      default -> section;
    };
  }

  private String text(int start, int end) {
    return new String(buffer, start, end - start).stripTrailing();
  }

  /** The stream stays open, for whoever opened it to close. */
  @Override
  public void close() {}
}
