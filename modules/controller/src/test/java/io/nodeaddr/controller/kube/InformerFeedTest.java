package io.nodeaddr.controller.kube;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.controller.kube.StubApi.Reply;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

class InformerFeedTest {
    /** A refused websocket shows no body, so this one says what its status line does, and both outages read alike. */
    private static final Reply FAILURE =
            new Reply(500, "{\"kind\": \"Status\", \"message\": \"Internal Server Error\"}");

    private static final Reply BOOKMARK = new Reply(200, """
            {"type": "BOOKMARK", "object": {"kind": "Node", "apiVersion": "v1", "metadata": {"resourceVersion": "2"}}}
            """);

    private final Logger logger = (Logger) LoggerFactory.getLogger(InformerFeed.class);
    private final BlockingQueue<String> causes = new LinkedBlockingQueue<>();
    private final CountDownLatch watchEnds = new CountDownLatch(1);

    @BeforeEach
    void listen() {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (event.getFormattedMessage().contains("will keep trying:")) {
                    causes.add(event.getFormattedMessage());
                }
            }
        };
        appender.start();
        logger.addAppender(appender);
        logger.setLevel(Level.WARN);
    }

    @AfterEach
    void stop() {
        watchEnds.countDown();
        logger.detachAndStopAllAppenders();
    }

    /** The host's name has an underscore, so that fabric8's watch meets one too. */
    @Test
    @Timeout(120)
    void eachOutageLogsItsCause() throws InterruptedException {
        try (StubApi server = new StubApi("under_score.test");
                KubeApi api = server.connect()) {
            KubeCluster cluster = new KubeCluster(api, () -> false, NodeSelector.ALL);
            server.answer = call -> FAILURE;
            cluster.watchNodes(new Unheeded());
            String first = causes.take();
            assertThat(first).contains("Internal Server Error");

            server.answer = call -> call.line().contains("watch=true") ? BOOKMARK : StubApi.EMPTY_LIST;
            server.beforeClose = reply -> {
                if (reply.equals(BOOKMARK)) {
                    Uninterruptibles.awaitUninterruptibly(watchEnds);
                }
            };
            while (!cluster.isWatchingNodes()) {
                Thread.sleep(50);
            }
            Thread.sleep(3000); // the feed looks at the watch once a second
            server.answer = call -> FAILURE;
            watchEnds.countDown();

            assertThat(causes.poll(30, SECONDS)).isEqualTo(first);
        }
    }

    private static final class Unheeded implements Cluster.Watcher<NodeView> {
        @Override
        public void changed(NodeView node) {}

        @Override
        public void deleted(String name) {}

        @Override
        public void listed() {}
    }
}
