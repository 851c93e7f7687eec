package io.ubswitch.cli.host;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.output.Text;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.util.List;
import java.util.OptionalInt;
import picocli.CommandLine.TypeConversionException;

/**
 * One text as a token file, as a size, and as a message that {@code host} shows. A token survives a
 * round trip, a size is not negative, and what is shown cannot command a terminal.
 */
public final class HostValuesFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Inputs.texts("0x5eed\r\n", "\uFEFF4294967295", "1.5 MiB");
    }

    @Override
    public boolean accepts(byte[] input) {
        check(Text.escape(input).chars().noneMatch(Character::isISOControl), "text is escaped");
        String text = new String(input, UTF_8);
        OptionalInt token = Arguments.token(text);
        token.ifPresent(
                value ->
                        checkEqual(
                                token,
                                Arguments.token(Integer.toUnsignedString(value)),
                                "a token survives a round trip"));
        try {
            check(new Arguments.Size().convert(text) >= 0, "a size is not negative");
            return true;
        } catch (TypeConversionException _) {
            return token.isPresent();
        }
    }
}
