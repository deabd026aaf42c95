"""A Slurm cluster of two nodes on loopback, with its own config, ports and folders.

It runs as whoever starts it, and needs neither root nor munge.
"""

import ipaddress
import os
import pwd
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Callable, TypeVar

T = TypeVar("T")

NODES = ("steady", "shaky")
PATIENCE_S = 120

CONFIG = """\
ClusterName=cellar
SlurmctldHost=localhost({address})
SlurmctldPort={port}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
PluginDir={plugins}
PlugStackConfig={folder}/plugstack.conf
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=1
MessageTimeout={timeout_s}
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
NodeName=steady NodeHostname=localhost NodeAddr={address} Port={steady} CPUs=32 Weight=2
NodeName=shaky NodeHostname=localhost NodeAddr={address} Port={shaky} CPUs=32 Weight=1
PartitionName=main Nodes=steady Default=YES
PartitionName=both Nodes=steady,shaky
"""


def wait_for(what: str, look: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.25)
    return found


def find_root(unpacked: Path) -> Path | None:
    """The folder under which Debian's packages lie: as ./dev unpacks them, or installed."""
    for root in (unpacked, Path("/")):
        if all(find_program(root, name) for name in ("slurmctld", "slurmd", "sbatch")):
            return root
    return None


def find_program(root: Path, name: str) -> str | None:
    # The plain names of the daemons are links that only an installation makes.
    path = f"{root}/usr/sbin:{root}/usr/bin"
    return shutil.which(f"{name}-wlm", path=path) or shutil.which(name, path=path)


def find_loopback() -> str | None:
    """The daemons listen where the host's name leads, and ask nobody who they are."""
    try:
        address = socket.gethostbyname(socket.gethostname())
    except OSError:
        return None
    return address if ipaddress.ip_address(address).is_loopback else None


def reserve_port() -> socket.socket:
    reserved = socket.socket()
    reserved.bind((find_loopback(), 0))
    return reserved


class Cluster:
    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self.daemons: list[subprocess.Popen] = []
        self.plugins = next(root.glob("usr/lib*/**/auth_none.so")).parent
        reserved = [reserve_port() for _ in range(1 + len(NODES))]
        self.port, *self.node_ports = (each.getsockname()[1] for each in reserved)
        for each in reserved:
            each.close()

        foreign = ("SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_", "SCONTROL_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)} | {
            "SLURM_CONF": self.write_config("slurm.conf", self.port, timeout_s=30),
            "PATH": f"{root}/usr/bin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": f"{self.plugins}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":"),
        }

    def write_config(self, name: str, port: int, timeout_s: int) -> str:
        path = self.folder / name
        user = pwd.getpwuid(os.getuid()).pw_name
        ports = dict(zip(NODES, self.node_ports))
        path.write_text(CONFIG.format(folder=self.folder, plugins=self.plugins, user=user,
                                      address=find_loopback(), port=port,
                                      timeout_s=timeout_s, **ports))
        return str(path)

    def run(self, *command: str) -> str:
        return subprocess.run(command, env=self.environment, check=True, capture_output=True,
                              text=True).stdout.strip()

    def start_daemon(self, name: str, *options: str) -> None:
        with open(self.folder / "daemons.log", "ab") as log:
            self.daemons.append(subprocess.Popen([find_program(self.root, name), "-D", *options],
                                                 env=self.environment, stdout=log, stderr=log))

    def is_up(self) -> bool:
        if any(daemon.poll() is not None for daemon in self.daemons):
            raise RuntimeError((self.folder / "daemons.log").read_text(errors="replace"))
        idle = self.run("sinfo", "--noheader", "--responding", "--states=idle", "--Node", "-o%N")
        return set(idle.split()) == set(NODES)

    def start(self) -> None:
        (self.folder / "state").mkdir()
        self.start_daemon("slurmctld", "-i")
        for node in NODES:
            (self.folder / node).mkdir()
            self.start_daemon("slurmd", "-N", node, "-d", find_program(self.root, "slurmstepd"))
        wait_for("the nodes", self.is_up)

    def stop(self) -> None:
        try:
            # Tasks would outlive their daemons.
            self.run("scancel", "--me")
            wait_for("an empty queue",
                     lambda: not self.run("squeue", "--noheader", "--nodelist=steady"))
        finally:
            for daemon in self.daemons:
                daemon.kill()
                daemon.wait()
