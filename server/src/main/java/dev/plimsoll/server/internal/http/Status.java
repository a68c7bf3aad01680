package dev.plimsoll.server.internal.http;

import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.server.PlimsollServer.Part;
import dev.plimsoll.server.internal.Parts;
import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.stream.Stream;

/** Each source's state, and which parts are served. */
record Status(Parts parts) implements Result {
  @Override
  public List<SourceStatus> sources() {
    return parts.sources();
  }

  @Override
  public Fields fields() {
    return new Fields().put("parts", names());
  }

  @Override
  public Csv csv() {
    return new Csv(
        List.of("part"), names().stream().map(name -> new Fields().put("part", name)).toList());
  }

  @Override
  public void write(Page page) {
    names().forEach(page::line);
  }

  private List<String> names() {
    return Stream.of(Part.values()).filter(parts::serves).map(Parts::nameOf).toList();
  }
}
