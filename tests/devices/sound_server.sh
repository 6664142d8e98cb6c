#!/bin/sh
# sound_server.sh FOLDER runs a PulseAudio of its own, whose socket is FOLDER/socket and whose one device, `speakers`,
# plays to nobody. It reads none of the user's settings, and reaches neither a sound card nor the desktop.
exec env -i PATH="$PATH" HOME="$1" XDG_RUNTIME_DIR="$1" PULSE_CONFIG=/dev/null DBUS_SESSION_BUS_ADDRESS=disabled: \
    pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --realtime=no --high-priority=no \
    --log-target=stderr --log-level=info \
    --load="module-null-sink sink_name=speakers format=float32le rate=48000 channels=2 norewinds=1" \
    --load="module-native-protocol-unix auth-anonymous=1 auth-cookie-enabled=0 socket=$1/socket"
