package io.nodeaddr.controller.kube;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.util.regex.Pattern;

/** The name of nodeaddr's Lease in kube-system. Taking a CCM's Lease would stop its load balancers and routes. */
public record LeaseName(String text) {
    private static final String OWN = "nodeaddr";
    private static final Pattern OF_THE_CONTROL_PLANE =
            Pattern.compile("controller-manager|cloud-controller|cloud-provider|\\bccm\\b|scheduler|^apiserver-");

    public static final LeaseName DEFAULT = new LeaseName(OWN);

    /** Throws {@link UserFacingException} if it is not a valid name, or looks like that of another program's Lease. */
    public LeaseName {
        if (!DnsName.isValid(text)) {
            throw new UserFacingException(
                    "%s is no name for a Lease. Use up to 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end, such as nodeaddr-east."
                            .formatted(Text.quote(text)));
        }
        if (OF_THE_CONTROL_PLANE.matcher(text).find() && !text.contains(OWN)) {
            throw new UserFacingException(
                    "%s looks like the Lease of a cloud-controller-manager or another part of the control plane, which would stop working while nodeaddr holds it. Choose a name with nodeaddr in it, such as nodeaddr-east."
                            .formatted(Text.quote(text)));
        }
    }
}
