package io.ubswitch.daemon.log;

import io.ubswitch.config.LogLevel;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.event.Level;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;

/** SLF4J's simple logger, with one level for all loggers that can be set at any time. */
public final class LogProvider extends SimpleServiceProvider {
    private static volatile Level threshold = Level.INFO;

    private final ILoggerFactory factory =
            new SimpleLoggerFactory() {
                @Override
                protected Logger createLogger(String name) {
                    return new LevelledLogger(name);
                }
            };

    /** Takes effect only before the first logger is made. */
    public static void install() {
        System.setProperty("slf4j.provider", LogProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    public static void setLevel(LogLevel level) {
        threshold = Level.valueOf(level.name());
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return factory;
    }

    private static final class LevelledLogger extends SimpleLogger {
        private static final long serialVersionUID = 1;

        private final boolean isChronicle;

        LevelledLogger(String name) {
            super(name);
            isChronicle = name.startsWith("net.openhft") || name.startsWith("chronicle");
        }

        /** Chronicle warns with stack traces of failures that the daemon puts in plain words. */
        @Override
        protected boolean isLevelEnabled(int level) {
            return isChronicle
                    ? threshold == Level.DEBUG && level >= LOG_LEVEL_WARN
                    : level >= threshold.toInt();
        }
    }
}
