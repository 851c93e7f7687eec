# shellcheck shell=bash
# What the three launchers share. A command lasts a moment, so this starts no process it can do
# without. A package or tarball has a Java runtime and the jars beside bin/; a checkout has neither.

home=${BASH_SOURCE[0]%/lib/launch.sh}
[[ $home == /* ]] || home=$PWD/$home
if [[ $home == */bin && ! -L $home ]]; then home=${home%/bin}; else home=$(readlink -f "$home/.."); fi

# JVM options that a launcher chooses by its arguments.
own_options=()

# choose_daemon_options ARGUMENT...
# Labs call this too, so that their daemons start as ubswitchd would start them.
choose_daemon_options() {
    # Several forwarding threads need flags that must be chosen before the JVM reads the config.
    local argument previous='' config=''
    for argument; do
        [[ $previous == --config ]] && config=$argument
        [[ $argument == --config=* ]] && config=${argument#*=}
        previous=$argument
    done
    local several='^(cpus: *([^#]*[0-9]"? *[,-] *"?[0-9]|(#|[[:space:]]*$))|layout:[^#]*stages)'
    if [[ -f $config ]] && grep -Eiqs -- "$several" "$config"; then
        own_options=("@$home/bin/lib/threads.args")
    fi

    # The JVM refuses two collectors. ZGC keeps the heap in a file, which a limit on file size forbids.
    if [[ ${UBSWITCH_JAVA_OPTS:-} == *-XX:+Use@(Serial|Parallel|G1|Shenandoah|Z)GC* ]]; then
        own_options+=(-XX:-UseZGC)
    elif [[ $(ulimit -f) != unlimited ]]; then
        own_options+=(-XX:-UseZGC -XX:+UseSerialGC)
    fi
}

# launch NAME MAIN_CLASS ARGUMENT...
launch() {
    local name=$1 main=$2 jdk=$home/runtime jars=$home/lib
    shift 2
    if [[ ! -d $jdk ]]; then
        # shellcheck source=bin/lib/checkout.sh
        source "$home/bin/lib/checkout.sh"
        prepare_checkout "$name"
    fi
    # shellcheck disable=SC2086 # The options are meant to be split into words.
    exec "$jdk/bin/java" "@$home/bin/lib/common.args" "@$home/bin/lib/$name.args" \
        "${own_options[@]}" ${UBSWITCH_JAVA_OPTS:-} \
        "-Dubswitch.home=$home" -cp "$jars/*" "$main" "$@"
}
