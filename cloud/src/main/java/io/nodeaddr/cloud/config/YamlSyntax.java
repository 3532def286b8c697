package io.nodeaddr.cloud.config;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.ScannerException;

/** Parses YAML, or says what is wrong with it. No error repeats the parser's message, which quotes the line. */
final class YamlSyntax {
    private YamlSyntax() {}

    static Node compose(String file, String text) {
        LoaderOptions options = new LoaderOptions();
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
                    .getSingleNode();
            return root == null ? new MappingNode(Tag.MAP, List.of(), FlowStyle.AUTO) : root;
        } catch (MarkedYAMLException e) {
            // An unclosed quote is noticed at the end of the file, but is fixed where it opened.
            Mark mark = e instanceof ScannerException && e.getContextMark() != null
                    ? e.getContextMark()
                    : e.getProblemMark();
            throw TextFile.asManifest(file, text)
                    .orElseGet(() -> syntaxError(file, text, mark == null ? 0 : mark.getLine()));
        } catch (ReaderException e) {
            String before = text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())));
            throw new ConfException(
                    new Origin(file, 1 + CharMatcher.is('\n').countIn(before)),
                    "the line has a control character. Remove it.");
        } catch (YAMLException e) {
            throw new ConfException(
                    new Origin(file, 1), "the YAML is nested too deeply, or has too many aliases. Simplify it.");
        }
    }

    private static ConfException syntaxError(String file, String text, int noticedAt) {
        List<String> lines = text.lines().limit(noticedAt + 1L).toList();
        // A no-break space after a colon makes the key plain text, which fails only on a later line.
        int unspaced = Iterables.indexOf(lines, each -> each.matches("[ -]*[\\w-]+:[\u00A0\u202F].*"));
        int lineIndex = unspaced < 0 ? noticedAt : unspaced;
        String line = lineIndex < lines.size() ? lines.get(lineIndex) : "";
        String general = isJson(text)
                ? "this is not valid JSON. Check the commas and quotes, and remove any comment."
                : "this is not valid YAML. Check the indentation, and quote values that hold punctuation.";
        String problem = line.matches(" *\t.*")
                ? "YAML cannot be indented with tabs. Use spaces."
                : line.chars()
                        .mapToObj(TextFile::lookalike)
                        .flatMap(Optional::stream)
                        .findFirst()
                        .orElse(general);
        return new ConfException(new Origin(file, lineIndex + 1), problem);
    }

    /** Or meant as JSON, under a comment. */
    static boolean isJson(String text) {
        return Stream.of("{", "//", "/*").anyMatch(text.stripLeading()::startsWith);
    }
}
