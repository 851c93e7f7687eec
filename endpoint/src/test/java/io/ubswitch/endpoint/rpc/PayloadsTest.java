package io.ubswitch.endpoint.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayloadsTest {
    @ParameterizedTest
    @ValueSource(ints = {4096, 4097})
    void aFailuresMessageIsCutAtItsLimit(int length) {
        byte[] data = Payloads.ofFailure("é".repeat(length), false);

        assertThat(Payloads.toFailure(RpcStatus.BAD_HEADER, data).getMessage())
                .containsPattern("(?<!é)é{4096}(?!é)");
    }
}
