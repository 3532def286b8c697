package io.nodeaddr.cloud.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TokensTest {
    private static final Tokens.Timings TIMINGS =
            new Tokens.Timings(life -> life.minusMinutes(12), Duration.ofSeconds(15), Duration.ofMinutes(15));

    private final AtomicInteger logins = new AtomicInteger();
    private Instant now = Instant.EPOCH;
    private Runnable server = () -> {};
    private Executor thread = Runnable::run;
    private final Tokens<String> tokens = new Tokens<>(this::logIn, TIMINGS, () -> now, task -> thread.execute(task));

    private Tokens.Issued<String> logIn() {
        int number = logins.incrementAndGet();
        server.run();
        return new Tokens.Issued<>("t" + number, Duration.ofHours(1));
    }

    private void failWith(Kind kind) {
        server = () -> {
            throw new CloudException(kind, "no.");
        };
    }

    private String tokenAtMinute(int minute) {
        now = Instant.EPOCH.plus(Duration.ofMinutes(minute));
        return tokens.get();
    }

    private static String refuse(String token) {
        throw new CloudException(Kind.UNAUTHORIZED, token + " is refused.");
    }

    @Test
    void renewsEarly() {
        assertThat(Stream.of(0, 47, 48, 49).map(this::tokenAtMinute)).containsExactly("t1", "t1", "t1", "t2");
    }

    @Test
    void nobodyWaitsForARenewalAndOnlyOneRuns() {
        tokens.get();
        List<Runnable> hanging = new ArrayList<>();
        thread = hanging::add;

        assertThat(Stream.of(50, 55, 59).map(this::tokenAtMinute)).containsOnly("t1");
        assertThat(hanging).hasSize(1);

        hanging.get(0).run();
        assertThat(tokenAtMinute(61)).isEqualTo("t2");
    }

    @Test
    void keepsAValidTokenWhileLoginsFail() {
        tokens.get();
        failWith(Kind.UNREACHABLE);

        assertThat(Stream.of(50, 50, 59).map(this::tokenAtMinute)).containsOnly("t1");
        assertThat(logins).hasValue(3);
        assertThatThrownBy(() -> tokenAtMinute(60)).hasMessage("no.");
        server = () -> {};
        assertThat(tokenAtMinute(60)).isEqualTo("t5");
    }

    @Test
    void refusalsBackOffFromTheFirstPauseToTheLongest() {
        failWith(Kind.UNAUTHORIZED);
        List<Integer> attempts = new ArrayList<>();
        for (int second = 0; second < 3000; second += 5) {
            now = Instant.ofEpochSecond(second);
            assertThatThrownBy(tokens::get).hasMessage("no.");
            if (logins.get() > attempts.size()) {
                attempts.add(second);
            }
        }

        assertThat(attempts).containsExactly(0, 15, 45, 105, 225, 465, 945, 1845, 2745);
    }

    @Test
    void aLateRefusalOfAnOldTokenCostsNoLogin() {
        Function<String, String> service = token -> token.equals("t1") ? refuse(token) : token;

        String served = tokens.authorized(token -> {
            tokens.authorized(service); // another caller meets the refusal first
            return service.apply(token);
        });

        assertThat(served).isEqualTo("t2");
        assertThat(logins).hasValue(2);
    }

    @Test
    void aServiceThatRefusesEveryTokenCostsOneLoginInEachPauseAndStopsNoOther() {
        for (int second = 0; second < 30; second++) {
            now = Instant.ofEpochSecond(second);
            assertThatThrownBy(() -> tokens.authorized(TokensTest::refuse)).hasMessageContaining("refused");
            assertThat(tokens.<String>authorized(token -> "served")).isEqualTo("served");
        }

        assertThat(logins).hasValue(3);
    }
}
