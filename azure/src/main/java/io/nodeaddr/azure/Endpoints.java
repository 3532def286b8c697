package io.nodeaddr.azure;

import io.nodeaddr.cloud.http.Urls;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where one Azure cloud is reached. The URLs have no final slash. A part that its source does not give is empty.
 *
 * @param audience what a token is asked for
 */
record Endpoints(String resourceManager, String login, String audience) {
    static final Endpoints NONE = new Endpoints("", "", "");
    static final Endpoints PUBLIC = new Endpoints(
            "https://management.azure.com",
            "https://login.microsoftonline.com",
            "https://management.core.windows.net/");
    static final Endpoints US_GOVERNMENT = new Endpoints(
            "https://management.usgovcloudapi.net",
            "https://login.microsoftonline.us",
            "https://management.core.usgovcloudapi.net/");
    static final Endpoints CHINA = new Endpoints(
            "https://management.chinacloudapi.cn",
            "https://login.chinacloudapi.cn",
            "https://management.core.chinacloudapi.cn/");

    /** Empty if a URL is given and not usable. Plain HTTP is usable only where the operator has chosen it. */
    static Optional<Endpoints> of(String resourceManager, String login, String audience, boolean allowsHttp) {
        List<String> urls = Stream.of(resourceManager, login)
                .flatMap(url -> url.isEmpty() ? Stream.of(url) : Urls.base(url).stream())
                .filter(url -> url.isEmpty() || allowsHttp || url.startsWith("https:"))
                .toList();
        return urls.size() < 2
                ? Optional.empty()
                : Optional.of(new Endpoints(urls.get(0), urls.get(1), audience.strip()));
    }

    boolean isWhole() {
        return !resourceManager.isEmpty() && !login.isEmpty() && !audience.isEmpty();
    }

    /** Fills each empty part from the others. */
    Endpoints orElse(Endpoints others) {
        return new Endpoints(
                resourceManager.isEmpty() ? others.resourceManager : resourceManager,
                login.isEmpty() ? others.login : login,
                audience.isEmpty() ? others.audience : audience);
    }
}
