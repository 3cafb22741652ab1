"""Runs a command inside a new network namespace, after bringing up loopback, its only interface."""

import fcntl
import os
import socket
import struct
import sys

SIOCSIFFLAGS, UP_AND_RUNNING = 0x8914, 0x41

if [name for _, name in socket.if_nameindex() if not name.startswith(("lo", "sit", "tunl", "ip6tnl"))]:
    sys.exit("this namespace has a route off the machine")
with socket.socket() as control:
    fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))
os.execv(sys.argv[1], sys.argv[1:])
