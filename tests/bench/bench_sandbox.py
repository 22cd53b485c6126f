"""What a box costs: its start beside bubblewrap's ($BWRAP), and the CPU time that it charges."""
import glob
import json
import os
import statistics
import subprocess

from measure import PROGRAM, race, report

SUBJECT = PROGRAM.parent / "tests/sandbox/tools/subject"
WORK = [SUBJECT, "work=300"]
PAIRS = 15
# As in sandbox/isolation/visible_paths.c.
SYSTEM_PATTERNS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives",
                   "/etc/ld.so.cache", "/etc/java*", "/sys/devices/system/cpu/possible",
                   "/sys/devices/system/cpu/present"]


def boxed(command, *options):
    done = subprocess.run([PROGRAM, "run", "--report", "/dev/stdout", *options, "--", *command], input=b"",
                          stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def bare_cpu_seconds(command):
    usage = os.wait4(os.posix_spawn(command[0], command, {}), 0)[2]
    return usage.ru_utime + usage.ru_stime


def like_a_box():
    """bubblewrap's options for the files that a box has, apart from the passwd and group that it writes."""
    options = ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--dir", "/box", "--chdir", "/box"]
    for path in (path for pattern in SYSTEM_PATTERNS for path in glob.glob(pattern)):
        kind = ["--symlink", os.readlink(path)] if os.path.islink(path) else ["--ro-bind", path]
        options += [*kind, path]
    return options


def start_up():
    bwrap = [os.environ.get("BWRAP", "bwrap"), "--unshare-all"]
    peers = {"with the same files": [*bwrap, *like_a_box(), "/bin/true"],
             "with one mount of /": [*bwrap, "--ro-bind", "/", "/", "/bin/true"]}
    times = race({"bare": ["/bin/true"], "run": [PROGRAM, "run", "--", "/bin/true"], **peers}, 300)
    report("/bin/true, bare", f"{times['bare'] * 1e3:.1f} ms")
    report("run -- /bin/true", f"{times['run'] * 1e3:.1f} ms")
    for name in peers:
        ratio = times["run"] / times[name]
        report(f"  against bwrap --unshare-all, {name}", f"{ratio:.2f}x of {times[name] * 1e3:.1f} ms",
               "1x", ratio <= 1)


def charge(label):
    ratio = statistics.median(
        boxed(WORK, "--mount", SUBJECT, "--wall", "120")["cpu_seconds"] / bare_cpu_seconds(WORK)
        for _ in range(PAIRS))
    report(f"CPU charged against bare, {label}", f"{ratio:.3f}x", "within 5%", abs(ratio - 1) <= 0.05)


def run(scratch):
    first = boxed(["/bin/true"])
    report("tier and backend", f"{first['tier']}, {first['backend']}")
    start_up()
    charge("alone")
    processors = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(processors)})
    with subprocess.Popen([SUBJECT, "spin=60"]) as busy:
        try:
            charge("beside a busy process on its core")
        finally:
            busy.kill()
            os.sched_setaffinity(0, processors)
