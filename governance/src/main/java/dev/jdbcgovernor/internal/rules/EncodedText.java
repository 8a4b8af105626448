package dev.jdbcgovernor.internal.rules;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** The text of a YAML file, and how it was encoded. */
public record EncodedText(String text, Charset charset, boolean hasByteOrderMark) {
  /** Decodes a file's bytes, or throws if they are malformed. */
  public static EncodedText decode(byte[] content) throws IOException {
    try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(content))) {
      var decoded = new StringWriter();
      reader.transferTo(decoded);
      String text = decoded.toString();
      Charset charset = reader.getEncoding();
      return new EncodedText(text, charset, text.getBytes(charset).length < content.length);
    }
  }

  /** Encodes another text as this one was. */
  public byte[] encode(String other) {
    return (hasByteOrderMark ? '\uFEFF' + other : other).getBytes(charset);
  }
}
