"""Machines of a test's own: network namespaces on one bridge, which reach nothing else."""
import os
import subprocess
import sys

from server import wait_for

HUB = "10.77.0.1"
INSIDE = "TILEJUDGE_OUTER_NETWORK"


def namespace_of(process):
    return os.readlink(f"/proc/{process}/ns/net")


def ip(commands, prefix=()):
    subprocess.run([*prefix, "ip", "-batch", "-"], input=commands, text=True, check=True)


def enter_own_network():
    """Runs this script again in a new namespace, where it is HUB."""
    if os.environ.get(INSIDE, namespace_of("self")) == namespace_of("self"):
        as_user = ["--user", "--map-current-user", "--keep-caps"] if os.geteuid() else []
        os.execvpe("unshare", ["unshare", *as_user, "--net", sys.executable, *sys.argv],
                   {**os.environ, INSIDE: namespace_of("self"),
                    "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"})
    ip(f"link set dev lo up\nlink add name hub type bridge\n"
       f"address add {HUB}/24 dev hub\nlink set dev hub up\n")


class Machine:
    """Commands run on it under its `prefix`. It lasts as long as a process that waits for this one's end."""

    def __init__(self, number):
        self.address, self.cable = f"10.77.0.{number}", f"cable{number}"

    def __enter__(self):
        self.holder = subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE)
        wait_for(lambda: namespace_of(self.holder.pid) != namespace_of("self"), "a network namespace")
        self.prefix = ["nsenter", f"--net=/proc/{self.holder.pid}/ns/net"]
        ip(f"link add name {self.cable} type veth peer name eth0 netns {self.holder.pid}\n"
           f"link set dev {self.cable} master hub up\n")
        ip(f"link set dev lo up\naddress add {self.address}/24 dev eth0\nlink set dev eth0 up\n", self.prefix)
        return self

    def __exit__(self, *failure):
        self.holder.communicate()

    def cut_off(self):
        """Its packets vanish, and nothing tells it so."""
        ip(f"link set dev {self.cable} nomaster\n")

    def reconnect(self):
        ip(f"link set dev {self.cable} master hub\n")
