# shellcheck shell=bash
# What the three launchers share: find a JDK, build if needed, and become the JVM.

home=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
jars=$home/deploy/target/lib

# Directories count as sources too: that is how a deleted file is noticed.
is_stale() {
    compgen -G "$jars/ubswitch-perf-*.jar" >/dev/null || return 0
    [[ -n $(find "$home/pom.xml" "$home"/*/pom.xml "$home"/*/src/main -newer "$jars" -print -quit) ]]
}

build() {
    if ! command -v mvn >/dev/null; then
        echo "$1: building needs Maven (mvn): install your distribution's 'maven' package" >&2
        exit 1
    fi
    echo "$1: building; the first time takes a minute or so" >&2
    # The option silences what Maven's own libraries print on a recent JDK.
    local options="--sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}"
    (cd "$home" && JAVA_HOME=$jdk MAVEN_OPTS=$options \
        mvn --batch-mode --quiet -P '!checks' -Dmaven.test.skip package) </dev/null >&2 || {
        echo "$1: the build failed" >&2
        exit 1
    }
}

# launch NAME MAIN_CLASS ARGUMENT...
launch() {
    local name=$1 main=$2
    shift 2
    jdk=$("$home/bin/lib/find-jdk") || exit 1
    # Launchers that start together wait for one build. The lock is released before the JVM starts.
    {
        flock 9
        if is_stale; then build "$name" 9<&-; fi
    } 9<"$home/pom.xml"
    # shellcheck disable=SC2086 # The options are meant to be split into words.
    exec "$jdk/bin/java" "@$home/bin/lib/common.args" "@$home/bin/lib/$name.args" \
        ${UBSWITCH_JAVA_OPTS:-} "-Dubswitch.home=$home" -cp "$jars/*" "$main" "$@"
}
