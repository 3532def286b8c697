package io.nodeaddr.cloud.config;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.scanner.ScannerException;

/** A YAML mapping whose scalars stay text, so that a password {@code 0123} or {@code yes} is what was typed. */
public final class YamlMap {

    private final Origin origin;
    private final List<String> lines;
    private final boolean ignoresCase;
    private final Map<String, NodeTuple> entries;

    private YamlMap(Origin origin, List<String> lines, boolean ignoresCase, Node node) {
        this.ignoresCase = ignoresCase;
        this.entries = ignoresCase ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new LinkedHashMap<>();
        this.origin = origin;
        this.lines = lines;
        addEntries(node, Sets.newIdentityHashSet());
    }

    /** It has no keys if the text is no mapping. Throws {@link ConfException} if the text is not YAML. */
    public static YamlMap parse(String file, String text) {
        return new YamlMap(new Origin(file, 1), text.lines().toList(), false, compose(file, text));
    }

    /** For a file that Go's JSON decoder reads, which matches keys in any case. */
    public static YamlMap parseIgnoringCase(String file, String text) {
        // The YAML parser refuses JSON that is indented with tabs, or that escapes a slash.
        String yaml = isJson(text) ? text.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2") : text;
        return new YamlMap(new Origin(file, 1), yaml.lines().toList(), true, compose(file, yaml));
    }

    private static boolean isJson(String text) {
        return text.stripLeading().startsWith("{");
    }

    /** An error gives the parser's line but not its message, which quotes the text and so perhaps a secret. */
    private static Node compose(String file, String text) {
        try {
            Node root = new Yaml().compose(new StringReader(text));
            return root == null ? new MappingNode(Tag.MAP, List.of(), FlowStyle.AUTO) : root;
        } catch (MarkedYAMLException e) {
            // An unclosed quote is noticed at the end of the file, but is fixed where it opened.
            Mark mark = e instanceof ScannerException && e.getContextMark() != null
                    ? e.getContextMark()
                    : e.getProblemMark();
            throw new ConfException(
                    new Origin(file, mark == null ? 1 : mark.getLine() + 1),
                    isJson(text)
                            ? "this is not valid JSON. Check the commas and quotes, and remove any comment."
                            : "this is not valid YAML. Indent with spaces, and quote values that hold punctuation.");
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

    /** A mapping's own keys beat those that {@code <<} merges in. */
    private void addEntries(Node node, Set<Node> seen) {
        if (!seen.add(node) || !(node instanceof MappingNode mapping)) {
            return;
        }
        List<Node> merged = new ArrayList<>();
        Map<String, NodeTuple> own = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
                Node value = entry.getValueNode();
                merged.addAll(value instanceof SequenceNode several ? several.getValue() : List.of(value));
            } else if (entry.getKeyNode() instanceof ScalarNode key) {
                own.put(key.getValue(), entry);
            }
        }
        own.forEach(entries::putIfAbsent);
        merged.forEach(other -> addEntries(other, seen));
    }

    public Origin origin() {
        return origin;
    }

    public List<String> keys() {
        return List.copyOf(entries.keySet());
    }

    public Optional<YamlMap> map(String key) {
        return Optional.ofNullable(entries.get(key)).filter(YamlMap::hasValue).map(entry -> {
            if (!(entry.getValueNode() instanceof MappingNode)) {
                throw new ConfException(
                        originOf(entry),
                        "this key needs indented \"key: value\" lines below it. Check the indentation.");
            }
            return new YamlMap(originOf(entry), lines, ignoresCase, entry.getValueNode());
        });
    }

    /** The scalar at a dotted path. An empty one is unset. */
    public Optional<Setting<String>> text(String path) {
        return scalar(path.substring(path.lastIndexOf('.') + 1), entryAt(path));
    }

    /** The scalar under a key that may itself have a dot. */
    public Optional<String> own(String key) {
        return scalar(key, Optional.ofNullable(entries.get(key)).filter(YamlMap::hasValue))
                .map(Setting::value);
    }

    private Optional<Setting<String>> scalar(String key, Optional<NodeTuple> found) {
        return found.map(entry -> {
                    if (!(entry.getValueNode() instanceof ScalarNode scalar)) {
                        throw new ConfException(originOf(entry), key + " is not plain text. Put its value in quotes.");
                    }
                    if (!scalar.getTag().startsWith(Tag.PREFIX)) {
                        throw new ConfException(
                                originOf(entry),
                                key + " starts with !, which YAML reads as a tag. Put its value in quotes.");
                    }
                    if (scalar.getValue().indexOf('\0') >= 0) {
                        throw new ConfException(
                                originOf(entry), key + " has a NUL character. Put its value in single quotes.");
                    }
                    return new Setting<>(scalar.getValue(), originOf(entry));
                })
                .filter(setting -> !setting.value().isEmpty());
    }

    /** The scalars of the list at a dotted path. */
    public List<Setting<String>> list(String path) {
        return entryAt(path).stream()
                .flatMap(entry -> {
                    if (!(entry.getValueNode() instanceof SequenceNode items)
                            || !items.getValue().stream().allMatch(ScalarNode.class::isInstance)) {
                        throw new ConfException(
                                originOf(entry),
                                "this key needs a list. Write each value on a line that starts with \"- \".");
                    }
                    return items.getValue().stream()
                            .map(item -> new Setting<>(((ScalarNode) item).getValue(), originOf(entry)));
                })
                .toList();
    }

    /** Where a key at a dotted path is written, whatever its value. */
    public Optional<Origin> placeOf(String path) {
        return entryAt(path).map(this::originOf);
    }

    /** Whether a comment follows the unquoted scalar at a dotted path, and so may be the rest of its value. */
    boolean endsInComment(String path) {
        return entryAt(path)
                .map(NodeTuple::getValueNode)
                .filter(value -> value instanceof ScalarNode scalar && scalar.isPlain())
                .map(Node::getEndMark)
                .filter(end -> end.getLine() < lines.size())
                .filter(end -> lines.get(end.getLine()).matches(".{" + end.getColumn() + "}\\s+#.*"))
                .isPresent();
    }

    private Optional<NodeTuple> entryAt(String path) {
        int dot = path.indexOf('.');
        return dot < 0
                ? Optional.ofNullable(entries.get(path)).filter(YamlMap::hasValue)
                : map(path.substring(0, dot)).flatMap(inner -> inner.entryAt(path.substring(dot + 1)));
    }

    private static boolean hasValue(NodeTuple entry) {
        return !entry.getValueNode().getTag().equals(Tag.NULL);
    }

    private Origin originOf(NodeTuple entry) {
        return new Origin(origin.file(), entry.getKeyNode().getStartMark().getLine() + 1);
    }
}
