"""`cellar cook --slurm` against a real controller and real nodes. Prints TAP.

Usage: test_slurm.py CELLAR UNPACKED_SLURM [CASE...]

The cases run side by side, each with its own world and cache, since they mostly wait for Slurm.
"""

import fcntl
import json
import re
import signal
import subprocess
import sys
import tempfile
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Callable

from cluster import PATIENCE_S, Cluster, find_loopback, find_root, reserve_port, wait_for

AWKWARD_NAME = "it's \"50%a\" $(exit) `exit` $HOME \\ \r\n#SBATCH --hold"
TETRAHEDRON = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


class Farm:
    """One user's world, and a cook of it."""

    def __init__(self, cluster: Cluster, program: str, folder: Path) -> None:
        self.cluster = cluster
        self.program = program
        self.folder = folder
        self.world = folder / "world"
        self.cache = folder / "cache"
        self.said = ""
        self.cook: subprocess.Popen | None = None
        self.world.mkdir(parents=True)
        (self.world / "rock.obj").write_text(TETRAHEDRON)
        rows = "".join(f"rock,{x * 70},0,{z * 70}\n" for x in range(-4, 4) for z in range(-4, 4))
        (self.world / "rocks.csv").write_text("asset,x,y,z\n" + rows)
        layers = [{"name": "rocks", "placements": ["rocks.csv"]}]
        (self.world / "world.json").write_text(
            json.dumps({"assets": {"rock": "rock.obj"}, "layers": layers}))

    def start(self, *options: str, **variables: str) -> None:
        command = [self.program, "cook", "world", "-o", "out", "--json", "--cache", str(self.cache)]
        self.cook = subprocess.Popen([*command, *options], cwd=self.folder, text=True,
                                     env=self.cluster.environment | variables,
                                     stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def next_job(self) -> str:
        for line in self.cook.stderr:
            self.said += line
            if submitted := re.match(r"Slurm job (\d+) ", line):
                return submitted[1]
        raise AssertionError(f"no job was submitted: {self.said}")

    def finish(self, status: int) -> dict:
        self.said += self.cook.stderr.read()
        out = self.cook.stdout.read()
        assert self.cook.wait(PATIENCE_S) == status, self.said
        assert (self.folder / "out").exists() == json.loads(out)["written"]
        assert not list(self.cache.glob("jobs/*"))
        return json.loads(out)

    def fail_with(self, *parts: str) -> None:
        errors = self.finish(1)["errors"]
        assert len(errors) == 1 and all(part in errors[0] for part in parts), errors

    def assert_like_a_local_cook(self, *options: str) -> None:
        subprocess.run([self.program, "cook", "world", "-o", "local", "--no-cache", *options],
                       cwd=self.folder, capture_output=True, check=False)
        assert contents(self.folder / "out") == contents(self.folder / "local") != {}

    def stall_tasks(self) -> IO[str]:
        """Until the file is closed, tasks take this process for a shard that is at every asset."""
        self.cache.mkdir()
        claims = open(self.cache / "shard-claims", "w", encoding="ascii")
        fcntl.lockf(claims, fcntl.LOCK_EX)
        return claims

    def wait_for_task(self, number: int, attempt: int) -> None:
        wait_for("a task's progress", lambda: any(
            b"progress" in log.read_bytes()
            for log in self.cache.glob(f"jobs/*/{number}.{attempt}.log")))

    def states(self, job: str) -> set[str]:
        return set(self.cluster.run("squeue", "-h", "--states=all", "-j", job, "-o%T").split())


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def assert_only_assembled(report: dict) -> None:
    assert report["built"] < report["cells"] / 10 and report["warnings"] == [], report


def options_and_awkward_paths_reach_the_tasks(farm: Farm) -> None:
    farm = Farm(farm.cluster, farm.program, farm.folder / AWKWARD_NAME)
    options = ("--cell-size", "50", "--textures", "rgba")
    farm.start("--slurm", "3", "-j2", "--progress", "--slurm-options", "--comment='a b'", *options,
               SBATCH_TIMELIMIT="7", SBATCH_WAIT="1", SQUEUE_PARTITION="both")
    asked = farm.cluster.run("squeue", "-h", "--states=all", "-j", farm.next_job(), "-o%k|%l|%c")
    assert set(asked.splitlines()) == {"a b|7:00|2"}, asked
    assert_only_assembled(farm.finish(0))
    assert re.search(r"^progress \d+ 3000 ", farm.said, re.MULTILINE), farm.said
    assert "lost" not in farm.said, farm.said
    farm.assert_like_a_local_cook(*options)


def a_killed_task_is_submitted_again(farm: Farm) -> None:
    with farm.stall_tasks():
        farm.start("--slurm", "2")
        job = farm.next_job()
        farm.wait_for_task(2, attempt=1)
        farm.cluster.run("scancel", "--batch", "--signal=KILL", f"{job}_2")
        farm.next_job()
    assert_only_assembled(farm.finish(0))
    assert "shard 2 was lost" in farm.said and "shard 1" not in farm.said, farm.said
    farm.assert_like_a_local_cook()


def a_task_outlives_its_node(farm: Farm) -> None:
    with farm.stall_tasks():
        farm.start("--slurm", "1", SBATCH_PARTITION="both")
        farm.next_job()
        farm.wait_for_task(1, attempt=1)
        farm.cluster.run("scontrol", "update", "nodename=shaky", "state=down", "reason=test")
        farm.next_job()
    assert_only_assembled(farm.finish(0))
    assert "NODE_FAIL" in farm.said, farm.said


def a_share_that_is_lost_twice_is_built_here(farm: Farm) -> None:
    farm.start("--slurm", "2", "--slurm-options=--hold")
    job = farm.next_job()
    farm.cluster.run("scancel", f"{job}_1")
    farm.cluster.run("scontrol", "release", f"{job}_2")
    farm.cluster.run("scancel", farm.next_job())
    report = farm.finish(0)
    assert len(report["warnings"]) == 1 and "shard 1 was lost" in report["warnings"][0], report
    assert 0 < report["built"] < report["cells"], report
    farm.assert_like_a_local_cook()


def tasks_that_never_start_are_given_up(farm: Farm) -> None:
    farm.start("--slurm", "2", "--slurm-options=--hold", "--slurm-wait", "4")
    job = farm.next_job()
    warnings = farm.finish(0)["warnings"]
    assert len(warnings) == 1 and "JobHeldUser" in warnings[0], warnings
    assert farm.states(job) == {"CANCELLED"}
    farm.assert_like_a_local_cook()


def an_interrupt_cancels_running_and_pending_tasks(farm: Farm) -> None:
    with farm.stall_tasks():
        farm.start("--slurm", "2", "--slurm-options=--array=1-2%1")
        job = farm.next_job()
        farm.wait_for_task(1, attempt=1)
        farm.cook.send_signal(signal.SIGINT)
        farm.fail_with("interrupted")
        wait_for("the tasks' end", lambda: farm.states(job) == {"CANCELLED"})


def a_bad_file_is_shown_once(farm: Farm) -> None:
    (farm.world / "rock.obj").unlink()
    farm.start("--slurm", "3")
    farm.fail_with("rock.obj")
    assert farm.said.count("error:") == 1 and "lost" not in farm.said, farm.said


def keep_going_writes_the_rest(farm: Farm) -> None:
    with open(farm.world / "rocks.csv", "a", encoding="ascii") as rows:
        rows.write("rok,0,0,0\n")
    farm.start("--slurm", "2", "--keep-going")
    report = farm.finish(1)
    assert len(report["errors"]) == 1, report
    assert_only_assembled(report)
    farm.assert_like_a_local_cook("--keep-going")


def hide_from_nodes(farm: Farm, path: Path, **variables: str) -> None:
    farm.start("--slurm", "2", "--slurm-options=--hold", **variables)
    job = farm.next_job()
    path.rename(farm.folder / "hidden")
    farm.cluster.run("scontrol", "release", job)


def an_unseen_cache_is_named(farm: Farm) -> None:
    hide_from_nodes(farm, farm.cache)
    farm.fail_with("cannot see", str(farm.cache))


def an_unseen_program_is_named(farm: Farm) -> None:
    copy = farm.folder / "cellar"
    # In a process of its own: a file that any child still has open for writing cannot be run.
    subprocess.run(["cp", farm.program, copy], check=True)
    libraries = f"{Path(farm.program).parents[2] / 'runtime'}:{farm.cluster.plugins}"
    farm.program = str(copy)
    hide_from_nodes(farm, copy, LD_LIBRARY_PATH=libraries)
    farm.fail_with("cannot see the program", str(copy))


def an_unseen_source_is_named(farm: Farm) -> None:
    hide_from_nodes(farm, farm.world)
    farm.fail_with("cannot see the source")


def a_refusal_is_passed_on(farm: Farm) -> None:
    farm.start("--slurm", "2", SBATCH_PARTITION="nowhere")
    farm.fail_with("nowhere", "--slurm-options")


def a_wrong_option_is_passed_on(farm: Farm) -> None:
    farm.start("--slurm", "2", "--slurm-options=--no-such-thing")
    farm.fail_with("--no-such-thing")


def a_controller_that_is_down_is_named(farm: Farm) -> None:
    with reserve_port() as deaf:
        config = farm.cluster.write_config("down.conf", deaf.getsockname()[1], timeout_s=2)
        farm.start("--slurm", "2", SLURM_CONF=config)
        farm.fail_with("scontrol ping")


def tasks_still_count_once_the_controller_is_down(farm: Farm) -> None:
    cluster = farm.cluster
    config = cluster.write_config("failing.conf", cluster.port, timeout_s=30)
    with reserve_port() as deaf:
        with farm.stall_tasks():
            farm.start("--slurm", "2", "--slurm-options=--hold", "--slurm-wait=8", SLURM_CONF=config)
            cluster.run("scontrol", "release", f"{farm.next_job()}_1")
            farm.wait_for_task(1, attempt=1)
            Path(cluster.write_config("new.conf", deaf.getsockname()[1], timeout_s=1)).rename(config)
        report = farm.finish(0)
    warnings = " ".join(report["warnings"])
    assert "1 of 2 shards" in warnings and "squeue failed" in warnings, report
    assert "end the job with `scancel" in warnings and report["reused"] > 0, report


def a_missing_sbatch_is_named(farm: Farm) -> None:
    farm.start("--slurm", "2", PATH=str(farm.folder))
    farm.fail_with("no sbatch")


Case = Callable[[Farm], None]

CASES: list[Case] = [
    options_and_awkward_paths_reach_the_tasks,
    a_killed_task_is_submitted_again,
    a_task_outlives_its_node,
    a_share_that_is_lost_twice_is_built_here,
    tasks_that_never_start_are_given_up,
    an_interrupt_cancels_running_and_pending_tasks,
    a_bad_file_is_shown_once,
    keep_going_writes_the_rest,
    an_unseen_cache_is_named,
    an_unseen_program_is_named,
    an_unseen_source_is_named,
    a_refusal_is_passed_on,
    a_wrong_option_is_passed_on,
    a_controller_that_is_down_is_named,
    tasks_still_count_once_the_controller_is_down,
    a_missing_sbatch_is_named,
]


def run_case(case: Case, farm: Farm) -> str | None:
    """Returns what went wrong."""
    try:
        case(farm)
        return None
    except Exception:  # One case's failure must not hide the others'.
        return traceback.format_exc()
    finally:
        if farm.cook is not None:
            farm.cook.kill()


def run_cases(cases: list[Case], program: str, root: Path) -> list[str | None]:
    with tempfile.TemporaryDirectory(prefix="cellar-slurm-", ignore_cleanup_errors=True) as name:
        cluster = Cluster(root, Path(name))
        farms = [Farm(cluster, program, Path(name) / case.__name__) for case in cases]
        pool = ThreadPoolExecutor(len(cases))
        try:
            cluster.start()
            return list(pool.map(run_case, cases, farms))
        finally:
            cluster.stop()


def main() -> int:
    program, unpacked, *wanted = sys.argv[1:]
    # So that the daemons are stopped when the test is.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    root = find_root(Path(unpacked))
    if root is None:
        print("1..1\nok 1 /slurm # SKIP there is no slurmctld, slurmd or sbatch; see ./dev")
        return 0
    if find_loopback() is None:
        print("1..1\nok 1 /slurm # SKIP Slurm would listen on the host's name, which is not loopback")
        return 0

    cases = [case for case in CASES if not wanted or case.__name__ in wanted]
    failures = run_cases(cases, str(Path(program).resolve()), root)
    print(f"1..{len(cases)}")
    for number, (case, failure) in enumerate(zip(cases, failures), start=1):
        print(f"{'not ok' if failure else 'ok'} {number} /slurm/{case.__name__.replace('_', '-')}")
        print(failure or "", end="", file=sys.stderr)
    return 1 if any(failures) else 0


if __name__ == "__main__":
    sys.exit(main())
