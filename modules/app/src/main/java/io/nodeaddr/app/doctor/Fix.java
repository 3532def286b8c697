package io.nodeaddr.app.doctor;

import io.nodeaddr.core.Text;
import java.util.List;

/** @param commands ready to paste, for the first Node that has the symptom */
record Fix(String advice, List<String> commands) {
    static Fix of(String advice, String... commands) {
        return new Fix(advice, List.of(commands));
    }

    /** Text from the cluster as one word of a command. */
    static String word(String text) {
        String printable = Text.printable(text);
        return printable.matches("\\w[\\w.-]*") ? printable : "'" + printable.replace("'", "'\\''") + "'";
    }

    /** With something to try first. */
    Fix after(String first) {
        return new Fix(first + " " + advice, commands);
    }
}
