package io.ubswitch.perf;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    atomic_bw --local -s 4                 | the atomic tests have 8 bytes
                    atomic_lat --local -A swap             | -A 'swap' is unknown; use faa, cas
                    write_bw --local -A faa                | -A is for atomic_bw
                    write_bw --local --transport tcp       | use rtp, ctp, utp, bypass
                    write_bw --local --ctp --transport rtp | give one of them
                    write_bw --local --cc cubic            | --cc 'cubic' is unknown
                    write_bw --local --mode uno            | use send_lat
                    send_lat --local --transport utp --mode roi | UTP has only --mode uno
                    send_bw --local --ctp -s 9000          | at most 8192 bytes
                    send_bw --local --transport bypass     | only the write and read tests
                    read_bw --local --transport bypass -s 8 | multiples of 64
                    read_bw --local --mode rol --channels 2 | other than ROL
                    write_bw --local --port-type ether     | 'ether' is not supported
                    write_bw --local --port-type raw       | an endpoint's link is udp
                    write_bw --local --stream 2            | needs --port-type aeron
                    write_bw --port-type aeron --cna 1 --stream 0 | --stream
                    forward --local --port-type aeron      | use udp or raw
                    write_bw --local -s 3X                 | '3X' is not a size
                    write_bw --local -s 0                  | -s 0 is out of range; use 1 to
                    write_bw --local -s 2G                 | use 1 to 1073741824
                    write_bw --local -s 9999999999999G     | is too large
                    write_bw --local -s 8 -a               | -s and -a both choose
                    write_bw --local -n 8 -D 1             | -D and -n both say
                    write_bw --local -n 0                  | -n 0 is out of range
                    write_bw --local -D 0                  | -D is too short
                    write_bw --local -D NaN                | is not a number of seconds
                    write_bw --local -T 16 -l 8 -Q 10      | use -T 17 or more
                    write_bw --local -J 1024 -T 1024       | 262144 in all
                    write_bw --local --rate_limit 0        | use 1kbit or more
                    write_bw --local --rate_limit 5MBps    | is not a rate
                    write_bw --local 0x202                 | leave out the server's CNA
                    write_bw --local --cna 1               | --cna is not for --local
                    write_bw --direct                      | --direct needs --local
                    write_bw 0x202                         | --cna, --listen and --via
                    write_bw server.example                | is not a CNA
                    write_bw --cna 1 --listen 1 --via 2 1  | is this side's CNA
                    write_bw --cna 1 --listen x --via 2    | 'x' is not an address
                    send_lat --local -T 4                  | -T is for bandwidth tests
                    --                                     | name a test first: write_bw, read_bw
                    ib_write_bw                            | 'ib_write_bw' is not a test
                    --local write_bw                       | name a test first
                    write_bw --local -q 4                  | is not a flag of write_bw; use -J
                    write_bw --local --tx-depth=4          | use -T
                    write_bw -d mlx5_0                     | '-d' is not a flag
                    write_bw --locl                        | did you mean --local?
                    write_bw 0x202 0x303                   | '0x303' is one argument too many
                    write_bw 127.0.0.1                     | IP addresses go in --via
                    write_bw --cna 1 --listen 7 --via 7    | are both 127.0.0.1:7
                    write_bw --local -s ,                  | -s names no size
                    write_bw --local -J x                  | 'x' is not a count
                    write_bw --local -J 2k                 | -J 2000 is out of range
                    write_bw --local -T 3G                 | '3G' is too large
                    forward                                | --ingress, --source, --egress
                    forward --local --dcna 5               | --dcna names a running switch
                    forward --local -s 31                  | use 32 to 10146
                    forward --local --flows 2M             | use 1 to 1048576
                    forward --local -s ,                   | -s names no size
                    forward --local --lanes 17             | use 1 to 16
                    forward --local --lanes 16 --flows 4   | use --flows 16 or more
                    forward --local --mix 64:1.5           | '64:1.5' is not a mix
                    forward --local --mix 64:0             | weight 0 is out of range
                    forward --local --mix 64:60k,99:60k    | total weight 120000
                    forward --local --mix -s 64            | -s and --mix both
                    forward --local --ping --rate 5        | --rate sets the pace
                    forward --local --search --window 4    | --window is not for --search
                    forward --local --search --resolution 0 | use 0.01 to 50
                    forward --local --burst 8              | needs --rate or --search
                    forward --local --port-type raw --mtu 1500 | --mtu is for udp ports
                    forward --switch-cpu 1                 | that --local starts
                    forward --direct                       | both --source and --sink
                    relay --listen 7 --to 7                | are both 127.0.0.1:7
                    relay --listen 7 --to 8 --mode fast    | use simple, mmsg, gso
                    """)
    void refusesWhatItCannotHonour(String commandLine, String message) {
        var run = Invocation.of(commandLine);
        assertThat(run.err()).startsWith("ubperf: ").contains(message).hasLineCount(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.status()).isEqualTo(2);
    }
}
