# The switch that ubswitch.service runs; `man ubswitch.yaml` has every key.
# Add ports and routes with the ubswitch command, or here and then `systemctl reload ubswitch`.
name: sw1
metrics: 127.0.0.1:9479
run-dir: /run/ubswitch/default
state-dir: /var/lib/ubswitch/default
