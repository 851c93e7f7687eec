package io.ubswitch.daemon.status;

import java.util.Objects;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The product's version, and the answer to {@code --version}. */
public final class Version implements IVersionProvider {
    @Spec private CommandSpec command;

    public static String number() {
        return Objects.requireNonNullElse(
                Version.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    @Override
    public String[] getVersion() {
        return new String[] {command.root().name() + " " + number()};
    }
}
