"""Joins this process's network namespace to another by a link that delays and loses IP packets.

    lossy_link.py OTHER_PID OWN_ADDRESS OTHER_ADDRESS ROUND_TRIP_MS LOSS_PERCENT

It carries only TCP, so players on either side have to use the relay. It prints `ready` once it is
up, and answers each line on standard input with its counts. It ends when that input does.
"""

import collections
import fcntl
import os
import random
import select
import struct
import subprocess
import sys
import time

TUNSETIFF = 0x400454CA
IFF_TUN = 0x0001
IFF_NO_PI = 0x1000
MAX_PACKET_BYTES = 2048
PROTOCOL_OFFSET = 9
TCP = 6


def open_device(name):
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI))
    return device


def configure(pid, name, address):
    commands = f"""
        link set lo up
        link set {name} addrgenmode none
        address add {address}/24 dev {name}
        link set {name} up
    """
    enter = ["nsenter", f"--net=/proc/{pid}/ns/net"]
    subprocess.run([*enter, "ip", "-batch", "-"], input=commands, text=True, check=True)


def is_tcp(packet):
    return packet[0] >> 4 == 4 and packet[PROTOCOL_OFFSET] == TCP


def carry(opposite, delay, loss):
    in_flight = collections.deque()
    sent = 0
    lost = 0
    while True:
        timeout = max(0, in_flight[0][0] - time.monotonic()) if in_flight else None
        readable, _, _ = select.select([sys.stdin, *opposite], [], [], timeout)
        for source in readable:
            if source is sys.stdin:
                if not sys.stdin.readline():
                    return
                print(f"lost {lost} of {sent} packets", flush=True)
                continue
            packet = os.read(source, MAX_PACKET_BYTES)
            if not is_tcp(packet):
                continue
            sent += 1
            if random.random() < loss:
                lost += 1
            else:
                in_flight.append((time.monotonic() + delay, opposite[source], packet))

        while in_flight and in_flight[0][0] <= time.monotonic():
            _, destination, packet = in_flight.popleft()
            os.write(destination, packet)


def main():
    other_pid, own_address, other_address, round_trip_ms, loss_percent = sys.argv[1:]
    own = open_device("own")
    other = open_device("lossy")
    subprocess.run(["ip", "link", "set", "lossy", "netns", other_pid], check=True)
    configure(os.getpid(), "own", own_address)
    configure(other_pid, "lossy", other_address)
    print("ready", flush=True)
    carry({own: other, other: own}, float(round_trip_ms) / 2000, float(loss_percent) / 100)


if __name__ == "__main__":
    main()
