# shellcheck shell=sh
# Runs before each shell example. shortcuts.py says which commands these functions stand in for.

# A busy machine leaves times without a verdict, which is status 4. That is forgiven, unless the
# example itself compares runs that do not match.
kerf() {
    kerf_status=0
    command kerf "$@" >.output || kerf_status=$?
    cat .output
    if [ $kerf_status = 4 ] && ! grep -q 'The runs differ in' .output; then
        return 0
    fi
    return $kerf_status
}

# For a command that runs until it is interrupted.
stop_after_a_line() {
    mkfifo .lines
    env "$@" >.lines &
    { read -r _ && kill $! && cat; } <.lines
    wait $!
    rm .lines
}

with_pid_of_game() {
    ./game --linger | {
        read -r pid
        trap 'kill "$pid"' EXIT
        "$@" "$pid"
    }
}

# Each of these scripts checks its arguments, and then calls scripts/setup or asks `id` whether it
# is root. Here both refuse, so the script gets no further.
check_arguments() {
    PATH=$PWD/refusing:$PATH "$@" 2>&1 | grep -e 'refused by the test' -e 'run it as root'
}
