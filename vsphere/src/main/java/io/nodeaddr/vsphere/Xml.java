package io.nodeaddr.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.xml.XmlEscapers;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * An element of a reply, without its namespace. One that is absent reads as empty.
 *
 * @param type the {@code type} attribute of a reference, or else the {@code xsi:type}
 */
record Xml(String name, String type, String text, List<Xml> children) {
    static final Xml ABSENT = new Xml("", "", "", List.of());

    /**
     * Each {@code objects} element is passed to the consumer and left out of the tree, so that a page is never held
     * whole.
     */
    static Xml read(InputStream in, Consumer<Xml> objects) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader reader = factory.createXMLStreamReader(new InputStreamReader(in, UTF_8));
        reader.nextTag();
        return new Parser(reader, objects).element(0);
    }

    static String tag(String name, String text) {
        return "<%s>%s</%1$s>".formatted(name, escape(text));
    }

    /** The escapes of an attribute also keep a line break in a password as it is. */
    static String escape(String text) {
        return XmlEscapers.xmlAttributeEscaper().escape(text);
    }

    Stream<Xml> all(String child) {
        return children.stream().filter(each -> each.name.equals(child));
    }

    Xml at(String... path) {
        Xml found = this;
        for (String child : path) {
            found = found.all(child).findFirst().orElse(ABSENT);
        }
        return found;
    }

    Optional<MoRef> ref() {
        return type.isEmpty() || text.isEmpty() ? Optional.empty() : Optional.of(new MoRef(type, text));
    }

    private static final class Parser {
        private static final int DEEPEST = 32;
        private static final int MOST_HELD = 100_000;

        private final XMLStreamReader reader;
        private final Consumer<Xml> objects;
        private int held;

        Parser(XMLStreamReader reader, Consumer<Xml> objects) {
            this.reader = reader;
            this.objects = objects;
        }

        Xml element(int depth) throws XMLStreamException {
            if (depth > DEEPEST || ++held > MOST_HELD) {
                throw new XMLStreamException("too many elements");
            }
            String name = reader.getLocalName();
            String type = Objects.requireNonNullElse(
                    reader.getAttributeValue("", "type"),
                    Strings.nullToEmpty(reader.getAttributeValue(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "type")));
            StringBuilder text = new StringBuilder();
            List<Xml> children = new ArrayList<>();
            while (reader.next() != XMLStreamConstants.END_ELEMENT) {
                if (reader.isCharacters()) {
                    text.append(reader.getText());
                } else if (reader.isStartElement() && reader.getLocalName().equals("objects")) {
                    int before = held;
                    objects.accept(element(depth + 1));
                    held = before;
                } else if (reader.isStartElement()) {
                    children.add(element(depth + 1));
                }
            }
            return new Xml(name, type, text.toString(), children);
        }
    }
}
