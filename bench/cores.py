"""One log on two cores against the same on one."""

import filecmp
from pathlib import Path

import modem
from measure import Setup, measure, require, show, show_ratio


def compare_cores(setup: Setup, title: str, log: Path) -> None:
    print(f"default outputs of {title}")
    outputs = [setup.folder / "1", setup.folder / "2"]
    costs = measure([[setup.diagconv, "convert", log, "-j", output.name, "-o", output]
                     for output in outputs], setup.few_rounds, outputs)
    one, two = (output / log.name for output in outputs)
    require(all(filecmp.cmp(path, two / path.relative_to(one), shallow=False)
                for path in one.rglob("*") if path.is_file()), "the output on two cores")
    show(["-j 1", "-j 2"], costs)
    show_ratio(costs[0].wall_seconds / costs[1].wall_seconds, at_least=1.75, what="speed")
    show_ratio(costs[1].cpu_seconds / costs[0].cpu_seconds, at_most=1.15)
    [many] = measure([[setup.diagconv, "convert", log, "-j", "16", "-o", outputs[0]]], 1, outputs)
    print(f"  {many.megabytes:.1f} MB with -j 16")
    log.unlink()


def run(setup: Setup) -> None:
    log = setup.folder / "log"
    setup.generate("make_markers.py", log, "--markers", "2000000")
    compare_cores(setup, "2,000,000 markers", log)
    setup.generate("make_sysmon.py", "rotating", log, "--arch", "v68", "--samples", "2000000")
    compare_cores(setup, "2,000,000 sysMon samples", log)
    modem.write_real_qmdl(setup, log)
    compare_cores(setup, "1 GB of real QMDL", log)
