"""Writes the body that gRPC sends for a stream of messages, as a socket of its own receives it.

Usage: grpc_body.py COMPRESSION HEX_MESSAGE...
"""

import importlib
import os
import socket
import sys

DATA, SETTINGS, END_STREAM = 0, 4, 1
PREFACE_SIZE = 24

grpc = importlib.import_module("grpc")  # It has no type hints.
with socket.create_server(("127.0.0.1", 0)) as server:
    channel = grpc.insecure_channel(f"127.0.0.1:{server.getsockname()[1]}",
                                    [("grpc.enable_http_proxy", 0)],
                                    compression=grpc.Compression[sys.argv[1]])
    call = channel.stream_unary("/shop.Till/Take").future(map(bytes.fromhex, sys.argv[2:]))
    connection, _ = server.accept()
    connection.sendall(bytes([0, 0, 0, SETTINGS, 0, 0, 0, 0, 0]))
    frames = connection.makefile("rb")
    frames.read(PREFACE_SIZE)
    while head := frames.read(9):  # HTTP/2: a length of three bytes, a type, flags and a stream.
        payload = frames.read(int.from_bytes(head[:3], "big"))
        if head[3] == DATA:
            sys.stdout.buffer.write(payload)
            if head[4] & END_STREAM:
                break
    sys.stdout.flush()
    os._exit(0)  # The call never ends.
