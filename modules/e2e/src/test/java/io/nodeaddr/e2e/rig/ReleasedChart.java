package io.nodeaddr.e2e.rig;

import java.nio.file.Path;

/** The charts that users upgrade from. */
public enum ReleasedChart {
    V0_1_0("1a8729ff709dff9e0ec6bb05269de1c116657886"),
    V0_2_0("ee2481c4dc96b97bfdd24cc2e1b85bf0d9d162cb");

    private final String commit;

    ReleasedChart(String commit) {
        this.commit = commit;
    }

    /** Takes the chart from Git's history. */
    public Path archive(Lab lab) {
        Path archive = lab.scratch().folder().resolve(commit + ".tgz");
        lab.tool(
                Programs.path("git"),
                "--git-dir=" + Programs.ROOT.resolve(".git"),
                "archive",
                "--prefix=nodeaddr/",
                "--output=" + archive,
                commit + ":deploy/helm/nodeaddr");
        return archive;
    }
}
