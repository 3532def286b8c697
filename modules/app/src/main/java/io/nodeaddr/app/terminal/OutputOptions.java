package io.nodeaddr.app.terminal;

import io.nodeaddr.core.Text;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.dataformat.yaml.YAMLMapper;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** The {@code -o} flag. Each command builds one report, which is printed for people or serialised as it is. */
public final class OutputOptions {
    /** Fields are only ever added under this version. docs/commands.md has the shapes. */
    public static final String API_VERSION = "nodeaddr.io/v1";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "Print text, json or yaml. Default: text.")
    Format format = Format.TEXT;

    public void print(Terminal terminal, Object report, Runnable asText) {
        terminal.progress("");
        if (format == Format.TEXT) {
            asText.run();
        } else {
            terminal.out().print(mapper().writeValueAsString(report).stripTrailing() + "\n");
        }
    }

    private ObjectMapper mapper() {
        MapperBuilder<?, ?> builder = format == Format.JSON
                ? JsonMapper.builder().enable(SerializationFeature.INDENT_OUTPUT)
                : YAMLMapper.builder().disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES);
        return builder.disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
                .addModule(new SimpleModule().addSerializer(String.class, new PrintableText()))
                .build();
    }

    enum Format {
        TEXT,
        JSON,
        YAML
    }

    /** JSON lets C1 controls and direction overrides through, and this output reaches terminals too. */
    private static final class PrintableText extends ValueSerializer<String> {
        @Override
        public void serialize(String text, JsonGenerator json, SerializationContext context) {
            json.writeString(Text.printable(text));
        }
    }
}
