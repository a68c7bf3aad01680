package dev.plimsoll.benchmarks.process;

import com.google.common.html.HtmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Draws each command beside its peer, as an SVG that suits a light page and a dark one. */
final class PeerChart {
  private static final int ROW = 62;
  private static final int TOP = 34;
  private static final int TIME_AT = 260;
  private static final int MEMORY_AT = 590;
  private static final int LONGEST_BAR = 240;

  /** One side of a comparison. */
  record Entrant(String name, double seconds, double megabytes) {}

  private final List<String> rows = new ArrayList<>();

  /** Each pair of bars has a scale of its own, on which the longer fills the column. */
  void add(Entrant ours, Entrant peer) {
    int y = TOP + ROW * rows.size();
    double seconds = Math.max(ours.seconds, peer.seconds);
    double megabytes = Math.max(ours.megabytes, peer.megabytes);
    rows.add(
        line("ours", ours, y, seconds, megabytes) + line("peer", peer, y + 22, seconds, megabytes));
  }

  private static String line(String style, Entrant one, int y, double seconds, double megabytes) {
    return text(style, 12, y, one.name)
        + bar(
            style,
            TIME_AT,
            y,
            one.seconds / seconds,
            format(one.seconds < 10 ? "%.2f s" : "%.0f s", one.seconds))
        + bar(style, MEMORY_AT, y, one.megabytes / megabytes, format("%,.0f MB", one.megabytes))
        + "\n";
  }

  private static String bar(String style, int x, int y, double share, String label) {
    int width = (int) Math.max(1, Math.round(share * LONGEST_BAR));
    return format(
            "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" rx=\"2\"/>",
            style, x, y, width)
        + text(style, x + width + 6, y, label);
  }

  private static String text(String style, int x, int y, String words) {
    return format(
        "<text class=\"%s\" x=\"%d\" y=\"%d\">%s</text>",
        style, x, y + 14, HtmlEscapers.htmlEscaper().escape(words));
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  @Override
  public String toString() {
    return format(
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 920 %1$d" width="920" height="%1$d" role="img" font-family="system-ui, sans-serif" font-size="14">
        <title>Plimsoll's time and memory beside those of its peers</title>
        <style>
        text { fill: #1f2328 } text.peer { fill: #59636e } .page { fill: #fff } rect.ours { fill: #0969da } rect.peer { fill: #afb8c1 }
        @media (prefers-color-scheme: dark) {
        text { fill: #f0f6fc } text.peer { fill: #9198a1 } .page { fill: #0d1117 } rect.ours { fill: #4493f8 } rect.peer { fill: #59636e } }
        </style>
        <rect class="page" width="920" height="%1$d"/>
        <text x="%2$d" y="22" font-weight="600">Time</text><text x="%3$d" y="22" font-weight="600">Resident memory</text>
        %4$s</svg>
        """,
        TOP + ROW * rows.size(), TIME_AT, MEMORY_AT, String.join("", rows));
  }
}
