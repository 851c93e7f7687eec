# One switch between two endpoints on this host, and a raw port for a test bench.
# Run it with:  ubswitchd --config loopback.yaml
name: sw1
cna: 0x000100
metrics: 127.0.0.1:9479

ports:
  - name: a
    listen: 127.0.0.1:9000
    peer: 127.0.0.1:9001
  - name: b
    listen: 127.0.0.1:9002
    peer: 127.0.0.1:9003
  - name: bench
    type: raw
    listen: 127.0.0.1:9004
    peer: 127.0.0.1:9005
    rate: 100mbit

routes:
  - to: 0x000201
    via: [a]
  - to: 0x000202
    via: [b]
  - to: default
    via: [bench]
