# shellcheck shell=bash disable=SC2154 # launch.sh sets home.
# What a launcher does only in a checkout: find a JDK, and build if needed.

# shellcheck source=bin/lib/find-jdk
source "$home/bin/lib/find-jdk"

jars=$home/deploy/target/lib
building=$home/deploy/target/building

# Directories count as sources too: that is how a deleted file is noticed.
is_stale() {
    local last_built=("$jars"/ubswitch-perf-*.jar)
    [[ -e ${last_built[0]} ]] || return 0
    [[ -n $(find "$home/pom.xml" "$home"/*/pom.xml "$home"/*/src/main -newer "$jars" -print -quit) ]]
}

build() {
    if ! command -v mvn >/dev/null; then
        echo "$1: building needs Maven (mvn): install your distribution's 'maven' package" >&2
        exit 1
    fi
    echo "$1: building; the first time takes a minute or so" >&2
    mkdir -p "${building%/*}" && : >"$building"
    # The option silences what Maven's own libraries print on a recent JDK.
    local options="--sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}"
    (cd "$home" && JAVA_HOME=$jdk MAVEN_OPTS=$options \
        mvn --batch-mode --quiet -P '!checks' -Dmaven.test.skip package) </dev/null >&2 || {
        echo "$1: the build failed" >&2
        exit 1
    }
}

# Sets jdk and jars, or exits. The jars of a build that is under way may look fresh.
prepare_checkout() {
    find_jdk || exit 1
    if is_stale || [[ -e $building ]]; then
        # Launchers that start together wait for one build.
        {
            flock 9
            if is_stale; then build "$1" 9<&-; fi
            rm -f "$building"
        } 9<"$home/pom.xml"
    fi
}
