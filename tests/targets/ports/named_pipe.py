"""Play a container's stream through the SDK's own Windows transport. Run as a program.

pywin32 is replaced by the few calls that the SDK makes, over the Unix socket in the argument. As on
Windows, their errors are no OSError, and a pipe ends with an error and not with an empty read.
"""

import select
import socket
import sys
from types import SimpleNamespace

import pytest

WAIT_TIMEOUT, INFINITE = 258, 0xFFFFFFFF


class Win32Error(Exception):
    def __init__(self, winerror, strerror):
        self.winerror, self.strerror = winerror, strerror


class Handle(socket.socket):
    Close = socket.socket.close


def create_file(*arguments):
    handle = Handle(socket.AF_UNIX)
    if handle.connect_ex(sys.argv[1]):
        raise Win32Error(2, "The system cannot find the file specified.")
    return handle


def read_file(handle, buffer, overlapped=None):
    assert overlapped, "this read would wait for ever"
    overlapped.hEvent.reading = handle
    overlapped.finish = lambda: handle.recv_into(buffer)
    return 997, buffer


def write_file(handle, data, overlapped):
    try:
        handle.sendall(data)
    except OSError:
        raise Win32Error(232, "The pipe is being closed.") from None
    overlapped.finish = lambda: len(data)


def wait(event, milliseconds):
    ready = not event.reading or select.select([event.reading], [], [], milliseconds / 1000)[0]
    return 0 if ready else WAIT_TIMEOUT


def result(handle, overlapped, blocking):
    if size := overlapped.finish():
        return size
    raise Win32Error(109, "The pipe has been ended.")


PYWIN32 = SimpleNamespace(
    error=Win32Error,
    OVERLAPPED=SimpleNamespace,
    CreateFile=create_file,
    ReadFile=read_file,
    WriteFile=write_file,
    WaitForSingleObject=wait,
    GetOverlappedResult=result,
    CreateEvent=lambda *_: SimpleNamespace(reading=None),
    GetNamedPipeInfo=lambda _: [0],
    CancelIo=lambda _: None,
    CloseHandle=lambda _: None,
    WAIT_TIMEOUT=WAIT_TIMEOUT,
    INFINITE=INFINITE,
    **dict.fromkeys(("GENERIC_READ", "GENERIC_WRITE", "OPEN_EXISTING"), 0),
    **dict.fromkeys(("FILE_FLAG_OVERLAPPED", "NMPWAIT_USE_DEFAULT_WAIT"), 0),
)


def main():
    for name in ("pywintypes", "win32api", "win32event", "win32file", "win32pipe"):
        sys.modules[name] = PYWIN32
    import docker.api.client

    from ticdiff.errors import SetupError
    from ticdiff.targets.ports.descriptors import pinned_port
    from ticdiff.targets.ports.runners.docker import DockerRunner

    docker.api.client.IS_WINDOWS_PLATFORM = True
    runner, port = DockerRunner(), pinned_port("chocolate")
    runner.install(port)
    connection = runner.connect(port)
    connection.send(b"hello")
    assert connection.receive(30) == b"hello"
    with pytest.raises(TimeoutError):
        connection.receive(0.05)
    connection.send(b"exit")
    assert connection.receive(30) == b""
    with pytest.raises(BrokenPipeError, match="being closed"):
        connection.send(b"more")
    connection.close()

    sys.argv[1] += ".stopped"
    with pytest.raises(SetupError, match="does not answer"):
        DockerRunner().check_host()
    runner._api.close()
    with pytest.raises(SetupError, match="cannot find the file"):
        runner.connect(port)


if __name__ == "__main__":
    main()
