package io.ubswitch.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RpcServiceTest {
    @Test
    void eachModeAndAFailureReachTheCaller() throws Exception {
        assertThat(Output.linesOf(RpcService::main))
                .containsExactly(
                        "methods: [square, count, find]",
                        "inline: 144",
                        "external: 100000",
                        "by reference: 300000",
                        "REFUSED: java.lang.ArithmeticException: long overflow");
    }
}
