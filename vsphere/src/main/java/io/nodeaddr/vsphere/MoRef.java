package io.nodeaddr.vsphere;

/** A managed object's type and ID, which hold within one vCenter. */
record MoRef(String type, String id) {
    String as(String element) {
        return "<%s type=\"%s\">%s</%1$s>".formatted(element, Xml.escape(type), Xml.escape(id));
    }
}
